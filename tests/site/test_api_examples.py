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
def test_the_examples_go_from_a_file_to_the_gate_and_a_flag(live_server, transactional_db, owner, project, tmp_path):
    variables = {"JUDGE_REGISTRY_URL": live_server.url, "JUDGE_REGISTRY_TOKEN": create_token(owner, "docs")[1]}

    def run(language, *program):
        code = re.search(f"```{language}\n(.*?)```", (CHECKOUT / "docs/api.md").read_text(), re.DOTALL)[1]
        done = subprocess.run(
            [*program, code], env=os.environ | variables, cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.splitlines()

    calibration, _, gate, flag = map(json.loads, run("sh", "sh", "-ec")[-4:])
    assert (calibration["record"]["outcome"], gate["trusted"], flag["state"]) == ("met", True, "open")
    assert run("python", sys.executable, "-c") == ["trusted", "open"]
