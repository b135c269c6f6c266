"""Events as sentences. They are worded when shown, so the words can improve and the hashes stay."""

from registry.history.models import Event
from registry.subjects import parts

SENTENCES = {kind: words for events in parts("events") for kind, words in events.SENTENCES.items()}

TOPICS = sorted({kind.split(".")[0] for kind in SENTENCES})


def sentence(event: Event) -> str:
    entry = event.entry
    what = SENTENCES[event.kind].format(name=entry["name"], type=event.subject.split(":")[0], **entry["details"])
    return f"{entry['actor']['name']} {what}."
