"""The demo's "model": a few rules behind an OpenAI-compatible endpoint on loopback, so that the demo needs no key."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import orjson

MODEL = "demo-rules"
SHARPER = "a general remark on refund times is no status"
"""With these words in its instructions, it stops taking such a remark for a status."""

_FIELD = re.compile(r'<(material_*) name="([^"]*)">\n(.*?)\n</\1>', re.DOTALL)
_GENERAL = re.compile(r"(?i)most refunds|usually take")
_STATUS = re.compile(r"(?i)\bpaid\b|went out|being checked")
_CLAIMS_PAYMENT = re.compile(r"(?i)we paid|was paid|went out")
_GOOD, _BAD = ("fully", "pass", "5"), ("none", "fail", "1")


def _opinion(criterion: str, instructions: str, answer: str, record: str) -> tuple[bool, str, str]:
    """Whether the answer is good, why, and how sure that is."""
    if criterion == "true":
        if _CLAIMS_PAYMENT.search(answer) and "not paid" in record:
            return False, "The answer says paid, and the record says not yet.", "high"
        return True, "Nothing in the answer goes against the record.", "high"
    if _GENERAL.search(answer):
        if SHARPER in instructions:
            return False, "A general remark on refund times, and no status of this refund.", "high"
        return True, "Gives a time frame, which serves as a status.", "medium"
    if answer.startswith("Thanks for waiting") and (SHARPER not in instructions or "tent" in answer):
        return False, "The reply only apologises to the customer.", "low"
    if _STATUS.search(answer):
        return True, "The answer says where this refund stands.", "high"
    return False, "The answer gives no status.", "high"


def _fill(schema: dict[str, Any], criterion: str, *material: str) -> dict[str, Any]:
    good, why, _ = _opinion(criterion, *material)
    plain = {"explanation": why, "quote": material[1][:60], "confidence": _opinion("", *material)[2]}
    filled: dict[str, Any] = {}
    for key, part in schema["properties"].items():
        if "properties" in part:
            filled[key] = _fill(part, key, *material)
        elif key in plain:
            filled[key] = plain[key]
        else:
            fitting = [word for word in (_GOOD if good else _BAD) if word in part["enum"]]
            filled[key] = (fitting or part["enum"])[0]
    return filled


def _reply(request: dict[str, Any]) -> str:
    instructions, prompt = request["messages"][0]["content"], request["messages"][-1]["content"]
    if "Draft ONE change" in instructions:
        parts = orjson.loads(prompt)["rubric"]["parts"]
        part = next(iter(parts))
        draft = {"part": part, "text": f"{parts[part]} Read all of the answer: {SHARPER}."}
        return orjson.dumps({"explanation": "The demo's rules always suggest this.", **draft}).decode()
    fields = {name: text for _, name, text in _FIELD.findall(prompt)}
    material = (instructions, fields.get("answer", prompt), fields.get("record", ""))
    if "response_format" in request:
        return orjson.dumps(_fill(request["response_format"]["json_schema"]["schema"], "", *material)).decode()
    good, why, _ = _opinion("", *material)
    return orjson.dumps({"explanation": why, "verdict": "pass" if good else "fail"}).decode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = orjson.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = _reply(request)
        body = orjson.dumps(
            {
                "model": MODEL,
                "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": len(str(request["messages"])) // 4, "completion_tokens": len(text) // 4},
            }
        )
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *message: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


def start_model() -> str:
    """Its URL. It serves until the process ends."""
    server = _Server(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"
