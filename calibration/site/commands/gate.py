"""Ask the server at JUDGE_REGISTRY_URL whether a judge is trusted. Exit 0 trusted, 1 not, 2 could not tell."""

import argparse
import json
import os
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

NOT_TRUSTED = 1
_TIMEOUT_SECONDS = 70


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("judge", metavar="TEAM/PROJECT[/JUDGE]", help="one judge, or every judge of a project")
    add("--use", default="release", choices=["release", "triage", "ranking", "monitoring"], help="default: release")
    add("--slice", action="append", default=[], metavar="FIELD=VALUE", help="the scope must cover it; repeatable")
    add("--allow-override", action="store_true", help="let an override pass")
    add("--release", default="", metavar="REF", help="what is being released, such as a commit, for the log")
    add("--json", action="store_true", help="print the whole answer, with its signed checkpoint")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--version", type=int, metavar="N", help="default: the version in use")
    add("--file", type=Path, help="the judge file that ships")


def run(options: argparse.Namespace) -> int:
    try:
        answer = json.load(urlopen(_request(options), timeout=_TIMEOUT_SECONDS))
    except HTTPError as error:
        said = (
            "There is no such team, project or judge."
            if error.code == 404
            else error.read(500).decode(errors="replace")
        )
        raise ValueError(f"Could not tell. The server answered {error.code}: {said}") from None
    except (OSError, HTTPException, json.JSONDecodeError) as error:
        raise ValueError(f"Could not tell: {error}") from None
    if not isinstance(answer, dict) or not isinstance(answer.get("trusted"), bool) or "reasons" not in answer:
        raise ValueError("Could not tell: the reply is no answer of the gate. Check JUDGE_REGISTRY_URL.")
    print(json.dumps(answer, indent=1) if options.json else _report(options.judge, answer))
    return 0 if answer["trusted"] else NOT_TRUSTED


def _request(options: argparse.Namespace) -> Request:
    url, token = (os.environ.get(f"JUDGE_REGISTRY_{name}", "").strip() for name in ("URL", "TOKEN"))
    if not (url.startswith(("http://", "https://")) and token.isascii() and token.isprintable() and token):
        raise ValueError("Set JUDGE_REGISTRY_URL to the server's address, and JUDGE_REGISTRY_TOKEN to an API token.")
    names = options.judge.strip("/").split("/")
    if not all(names) or len(names) not in ((3,) if options.file or options.version is not None else (2, 3)):
        raise ValueError(
            "Name a judge as TEAM/PROJECT/JUDGE or, without --version and --file, a project as TEAM/PROJECT."
        )
    asked = {name: getattr(options, name) for name in ("use", "slice", "allow_override", "release", "version")}
    query = urlencode({name: value for name, value in asked.items() if value is not None}, doseq=True)
    address = f"{url.rstrip('/')}/api/v1/gate/{quote('/'.join(names))}/?{query}"
    body = json.dumps(json.loads(options.file.read_bytes())).encode() if options.file else None
    request = Request(address, body, {"Content-Type": "application/json"})
    request.add_unredirected_header("Authorization", f"Bearer {token}")
    return request


def _report(name: str, answer: dict[str, Any]) -> str:
    version = f", version {answer['version']}" if answer.get("version") else ""
    lines = [f"{'Trusted' if answer['trusted'] else 'NOT trusted'}: {name}{version}", *answer["reasons"]]
    judges = answer.get("judges") or [answer]
    if any(each.get("state") == "overridden" and not each["trusted"] for each in judges):
        lines.append("An override passes only with --allow-override.")
    if provisional := [each["judge"] for each in judges if each.get("provisional")]:
        lines.append(f"Provisional, as the record rests on tuned rows or on fewer than 100: {', '.join(provisional)}")
    if answer.get("confidence_threshold") is not None:
        lines.append(f"A verdict with a confidence below {answer['confidence_threshold']} goes to a person.")
    if answer.get("record"):
        lines.append(f"Record: {answer['record']}")
    if head := judges[0].get("checkpoint"):
        lines.append(f"History: entry {head['length']}, {head['head']}")
    # A reason is somebody's text, and a build log reads some lines as commands.
    return "\n  ".join(
        " ".join("".join(c if c.isprintable() else " " for c in line).split()).replace("::", ": :") for line in lines
    )
