"""The demo on a real server, and the pipeline recipe of docs/gate.md against it."""

import json
import os
import re
import shutil
import subprocess
import sys
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, build_opener

import pytest

from tests.server import CHECKOUT, running_server

PROJECT = "/teams/support/projects/assistant/"
JUDGE = "support/assistant/refund-status"


@pytest.fixture(scope="module")
def demo():
    with running_server("--demo") as server:
        token = server.installation.command("token", "--user", "maintainer@support.example", "--team", "support")
        server.installation.environment |= {
            "JUDGE_REGISTRY_URL": server.url,
            "JUDGE_REGISTRY_TOKEN": token.stdout.strip(),
        }
        server.browser = build_opener(HTTPCookieProcessor(CookieJar()))
        server.first_page = server.browser.open(server.link).read().decode()
        yield server


def test_it_opens_at_a_record_and_its_history_verifies(demo):
    assert "it passed 4 of the 16 answers that people failed" in demo.first_page
    assert len(demo.links) == 10
    assert demo.installation.command("verify").returncode == 0


def read(demo, address):
    return demo.browser.open(urljoin(demo.url + PROJECT, address)).read().decode()


def test_a_sound_audit_does_not_hide_the_approved_record(demo):
    shown = read(demo, "judges/refund-status/")
    assert "Meets its bar" in re.search(r'<section class="finding good">(.*?)</section>', shown, re.DOTALL)[1]


def test_flags_and_drift_show_on_the_judge_the_set_and_the_row(demo):
    assert "4 open flags" in read(demo, "judges/refund-status/")
    assert "Production has drifted" in read(demo, "judges/refund-status/production/")
    assert "Flagged in production: 1" in read(demo, "sets/refund-answers-model-written/")
    (flag,) = json.loads(read(demo, f"/api/v1{PROJECT}judges/refund-status/production/flags/?state=accepted"))[
        "results"
    ]
    assert f"/flags/{flag['id']}/" in read(demo, f"sets/refund-answers-model-written/rows/{flag['entry']}/")


def test_the_gate_trusts_version_2_only(demo):
    assert [demo.installation.command("gate", JUDGE, *more).returncode for more in ([], ["--version", "1"])] == [0, 1]


@pytest.mark.skipif(not shutil.which("curl"), reason="The recipe needs curl on PATH.")
def test_the_recipe_starts_a_calibration_of_a_changed_file(demo, tmp_path):
    script = re.search(r"`ci/gate.sh`:\n\n```sh\n(.*?)```", (CHECKOUT / "docs/gate.md").read_text(), re.DOTALL)[1]
    file = demo.browser.open(f"{demo.url}{PROJECT}judges/refund-status/files/2/").read()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(shipped):
        (tmp_path / "refund-status.judge.json").write_bytes(shipped)
        variables = demo.installation.environment | {"PATH": path}
        return subprocess.run(
            ["sh", "-c", script, "gate.sh", "abc"], env=variables, cwd=tmp_path, capture_output=True, text=True
        )

    assert run(file).returncode == 0
    changed = run(file.replace(b"demo-rules", b"demo-rules-2"))
    assert changed.returncode == 1 and '"version":3' in changed.stdout, changed.stdout + changed.stderr
