"""The data folder, and the keys that are kept in it. No Django here."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path

VARIABLE = "JUDGE_REGISTRY_HOME"


def home_folder(demo: bool = False) -> Path:
    given = os.environ.get(VARIABLE)
    folder = Path(given).expanduser() if given else user_data_path("judge-registry-demo" if demo else "judge-registry")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def key(folder: Path, name: str) -> str:
    """The key from `JUDGE_REGISTRY_<NAME>_KEY`, or else from a file that is made on first use."""
    if given := os.environ.get(f"JUDGE_REGISTRY_{name.upper()}_KEY"):
        return given
    path = folder / f"{name}.key"
    if not path.exists():
        # Linking is atomic, so processes that start together all read the same whole key.
        with NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text().strip()
