"""The data folder, and the keys, lock and address that are kept in it. No Django here."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path

VARIABLE = "JUDGE_REGISTRY_HOME"
URL_VARIABLE = "JUDGE_REGISTRY_PUBLIC_URL"
DEFAULT_PORT = 8000
KEY_NAMES = ("session", "encryption", "signing")
SHORTEST_KEY = 32


def is_shared() -> bool:
    """Whether the installation has a broker, and so may span machines, which share nothing on disk."""
    return not (os.environ.get("CELERY_BROKER_URL") or "filesystem://").startswith("filesystem://")


def home_folder(demo: bool = False, create: bool = True) -> Path:
    given = os.environ.get(VARIABLE)
    folder = Path(given).expanduser() if given else user_data_path("judge-registry-demo" if demo else "judge-registry")
    if create:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def key_variable(name: str) -> str:
    return f"JUDGE_REGISTRY_{name.upper()}_KEY"


def new_key() -> str:
    return secrets.token_urlsafe(48)


def require_keys() -> None:
    """A key that each machine made for itself would sign people out, and store secrets that no other can read."""
    if missing := [key_variable(name) for name in KEY_NAMES if not os.environ.get(key_variable(name))]:
        raise ValueError(
            f"With CELERY_BROKER_URL set, every process takes the same keys from its environment. "
            f"Set {', '.join(missing)}. `judge-registry keys` prints a data folder's keys, and `keys --new` makes some."
        )


def keys_in_use(folder: Path) -> dict[str, str]:
    """Each key by its name, from the environment or else the folder. None is made."""
    stored = {path.stem: path.read_text().strip() for path in sorted(folder.glob("*.key"))}
    return stored | {name: given for name in (*KEY_NAMES, *stored) if (given := os.environ.get(key_variable(name)))}


def key(folder: Path, name: str) -> str:
    """The key from `JUDGE_REGISTRY_<NAME>_KEY`, or else from a file that is made on first use."""
    if given := os.environ.get(key_variable(name)):
        if len(given) < SHORTEST_KEY:
            raise ValueError(
                f"{key_variable(name)} has under {SHORTEST_KEY} characters. `judge-registry keys --new` makes keys."
            )
        return given
    path = folder / f"{name}.key"
    if not path.exists():
        # Linking is atomic, so processes that start together all read the same whole key.
        with NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(new_key())
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text().strip()


@contextmanager
def sole_server(folder: Path) -> Iterator[None]:
    """Keep a second server out of the folder. The system frees the lock however this process ends."""
    with (folder / "serve.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OSError(
                f"Another server is using {folder}, at {public_url(folder)}. "
                f"Stop it, or set {VARIABLE} to another folder."
            ) from None
        yield


def public_url(folder: Path) -> str:
    """The address in links: the one that is given, or else the one that `serve` last used."""
    saved = folder / "address"
    last = saved.read_text().strip() if saved.exists() else ""
    return (os.environ.get(URL_VARIABLE) or last or f"http://127.0.0.1:{DEFAULT_PORT}").rstrip("/")


def remember_url(folder: Path, url: str) -> None:
    (folder / "address").write_text(url)
