"""A real installation to measure: `serve` in a folder of its own, one team, and a client on one kept-alive socket."""

import http.client
import re
import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import orjson
import psutil

from tests.server import running_server

PROJECT = "/teams/bench/projects/app/"
API = f"/api/v1{PROJECT}"

_START_TEAM = """
from django.test import Client
from registry.teams.services import create_project
from registry.teams.tokens import create_token
from tests.people import start_team
owner, browser = start_team("Bench"), Client()
create_project(owner, "App")
browser.force_login(owner.user)
print(create_token(owner, "bench")[1], *(f"{name}={cookie.value}" for name, cookie in browser.cookies.items()))
"""


class Bench:
    """Acts as the owner: by token under /api/, and signed in elsewhere. A relative path is under the project's API."""

    def __init__(self, server: Any, sign_in: str = _START_TEAM, keys: str = "") -> None:
        """`sign_in` is code that prints a token and a session cookie, unless those `keys` are given."""
        self.server, self.url = server, server.url
        self.python = server.installation.python
        """Run code with Django set up on this installation, and return what it prints."""
        given: str = keys or self.python(sign_in)
        self.token, self._session = given.split()
        self._csrf = secrets.token_hex(16)
        self._connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=300)

    def request(self, method: str, path: str, body: bytes | None = None, kind: str = "") -> tuple[Any, bytes]:
        """The response and its body. A status of 400 or more is an error; a redirect is not followed."""
        path = path if path.startswith("/") else API + path
        headers = {"Content-Type": kind} if kind else {}
        if path.startswith("/api/"):
            headers["Authorization"] = f"Bearer {self.token}"
        else:
            headers |= {"Cookie": f"{self._session}; csrftoken={self._csrf}", "X-CSRFToken": self._csrf}
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
        except ConnectionError:
            # The server closes a connection that lay idle.
            self._connection.close()
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
        content = response.read()
        if response.status >= 400:
            raise RuntimeError(f"{method} {path} answered {response.status}: {content[:1000]!r}")
        return response, content

    def get(self, path: str) -> Any:
        return orjson.loads(self.request("GET", path)[1])

    def post(self, path: str, **data: Any) -> Any:
        return orjson.loads(self.request("POST", path, orjson.dumps(data), "application/json")[1] or "null")

    def submit(self, path: str, **fields: Any) -> tuple[Any, bytes]:
        return self.request("POST", path, urlencode(fields, True).encode(), "application/x-www-form-urlencoded")

    def peak_memory(self, work: Callable[[], object]) -> float:
        """In MB: the most that any one of the server's processes holds during the work. It needs Linux."""
        self.forget_peaks()
        peaks: list[float] = []
        # A worker's process that has grown ends with its job, so afterwards would be too late to ask.
        with ThreadPoolExecutor(1) as pool:
            working, done = pool.submit(work), False
            while not done:
                done = bool(wait([working], 0.1).done)
                peaks += self.peaks().values()
        working.result()
        return max(peaks)

    def peaks(self) -> dict[int, float]:
        """By process, the most MB that it has held since `forget_peaks`."""
        found = {}
        for process in self.server.descendants:
            with suppress(OSError):
                for kb in re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                    found[process.pid] = int(kb) / 1024
        return found

    def forget_peaks(self) -> None:
        for process in self.server.descendants:
            with suppress(OSError):
                Path(f"/proc/{process.pid}/clear_refs").write_text("5")

    def cpu_seconds(self) -> float:
        """What the server's processes have used so far. On a busy machine it is steadier than the clock."""
        return sum(sum(psutil.Process(each.pid).cpu_times()[:4]) for each in self.server.descendants)

    def close(self) -> None:
        self._connection.close()


def multipart(file_field: str, file_name: str, data: bytes, **fields: str) -> tuple[bytes, str]:
    """A body and its content type, for `Bench.request`."""
    boundary = secrets.token_hex(16)
    start = f"--{boundary}\r\nContent-Disposition: form-data; name="
    head = "".join(f'{start}"{name}"\r\n\r\n{value}\r\n' for name, value in fields.items())
    head += f'{start}"{file_field}"; filename="{file_name}"\r\n\r\n'
    return b"".join(
        [head.encode(), data, f"\r\n--{boundary}--\r\n".encode()]
    ), f"multipart/form-data; boundary={boundary}"


@contextmanager
def bench_server(*arguments: str, **variables: str) -> Iterator[Bench]:
    """`serve` with these arguments and environment variables. DATABASE_URL switches it to PostgreSQL."""
    with running_server(*arguments, **variables) as server, closing(Bench(server)) as bench:
        yield bench
