"""The examples in docs/api.md, run as they are printed."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from registry.teams.tokens import create_token
from tests.server import CHECKOUT


@pytest.mark.skipif(not shutil.which("curl"), reason="The example needs curl on PATH.")
def test_the_examples_end_in_records(live_server, transactional_db, owner, project, tmp_path):
    variables = {"JUDGE_REGISTRY_URL": live_server.url, "JUDGE_REGISTRY_TOKEN": create_token(owner, "docs")[1]}

    def run(language, *program):
        code = re.search(f"```{language}\n(.*?)```", (CHECKOUT / "docs/api.md").read_text(), re.DOTALL)[1]
        done = subprocess.run(
            [*program, code], env=os.environ | variables, cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    assert run("sh", "sh", "-ec")["record"]["result"]["figures"]["false_passes"]["value"] == 1
    assert run("python", sys.executable, "-c") == 0
