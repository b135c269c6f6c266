"""Events as sentences. They are worded when shown, so the words can improve and the hashes stay."""

from registry.history.models import Event
from registry.subjects import parts

SENTENCES = {kind: words for events in parts("events") for kind, words in events.SENTENCES.items()}

TOPICS = sorted({kind.split(".")[0].removesuffix("s") for kind in SENTENCES})
"""What the kinds start with, so that "label" stands for "labels" too."""


def sentence(event: Event, mark: str = "") -> str:
    """A kind may have other words for one type of subject, under `kind:type`. `mark` goes around its name."""
    entry, about = event.entry, event.subject.split(":")[0]
    words = SENTENCES.get(f"{event.kind}:{about}") or SENTENCES[event.kind]
    what = words.format(name=mark + entry["name"] + mark, type=about, **entry["details"])
    return f"{entry['actor']['name']} {what}."
