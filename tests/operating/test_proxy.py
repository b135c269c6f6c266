"""The guide's configuration of nginx, with real TLS, in front of `serve`."""

import re
import subprocess

import pytest

from tests.operating.places import direct, free_port, program, wait_for_port
from tests.people import PASSWORD
from tests.server import CHECKOUT, running_server

pytestmark = pytest.mark.slow


def write_configuration(folder, outer, inner):
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", folder / "judges.pem", "-out", folder / "judges.crt"]
    subprocess.run([program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files], check=True)
    guide = re.search(r"```nginx\n(.*?)```", (CHECKOUT / "docs/deploying.md").read_text(), re.DOTALL)[1]
    site = guide.replace("listen 443", f"listen 127.0.0.1:{outer}").replace(":8000", f":{inner}")
    spools = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
        f"http {{ access_log off; {spools} {site.replace('/etc/ssl', str(folder))} }}"
    )
    return folder / "nginx.conf"


def test_the_first_account_is_made_through_the_proxy(tmp_path):
    outer, inner = free_port(), free_port()
    url, command = f"https://127.0.0.1:{outer}", [program("nginx"), "-c", write_configuration(tmp_path, outer, inner)]
    variables = {"JUDGE_REGISTRY_PUBLIC_URL": url, "JUDGE_REGISTRY_PROXIES": "1"}
    with running_server("--port", str(inner), **variables) as server, subprocess.Popen(command) as nginx:
        try:
            wait_for_port(outer)
            client = direct()
            client.verify = str(tmp_path / "judges.crt")
            form = {"name": "Nia", "email": "nia@example.com", "password": PASSWORD, "team": "Acme", "project": "App"}
            form["csrfmiddlewaretoken"] = client.get(server.link).cookies["csrftoken"]
            reply = client.post(server.link, form, headers={"Origin": url})
            assert (reply.url, reply.status_code) == (f"{url}/teams/acme/projects/app/", 200)
            assert "max-age=" in reply.headers["Strict-Transport-Security"]
            assert {cookie.name: cookie.secure for cookie in client.cookies} == {"csrftoken": True, "sessionid": True}
            assert client.get(f"http://127.0.0.1:{inner}/api/", allow_redirects=False).next.url == f"{url}/api/"
            assert client.get(f"http://127.0.0.1:{inner}/readyz", allow_redirects=False).status_code == 200
        finally:
            nginx.terminate()
