"""What one column's header and first values suggest about its role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from labelling.tables.cells import read_number
from registry.rubrics.scales import LONGEST_LABEL, Scale, fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MODELS = _words(
    "llm ai gpt chatgpt openai davinci claude anthropic sonnet opus haiku gemini gemma palm llama mistral mixtral "
    "qwen deepseek falcon phi grok cohere prometheus bert model machine auto automatic automated autorater bot "
    "classifier synthetic silver pred predicted prediction"
)
JUDGES = _words("judge grader evaluator scorer eval")
"""A model, unless the header says that it is a person."""
PEOPLE = _words("human annotator rater expert labeller labeler reviewer assessor person people manual sme coder")
REFERENCES = _words("final gold golden adjudicated adjudication consensus majority reference truth gt expected true")
LABELS = _words("label annotation rating grade vote preference winner choice")
VERDICTS = _words("verdict judgment judgement decision result outcome score pass passed correct correctness")
NOTES = _words("note comment remark feedback critique")
REASONINGS = _words("reasoning reason rationale explanation justification analysis thought thinking assessment review")
CONFIDENCES = _words("confidence conf certainty probability prob")
SWAPS = _words("swapped swap reversed flipped")
PARTS = LABELS | VERDICTS | NOTES | REASONINGS | CONFIDENCES | SWAPS
FIELDS = _words(
    "question answer input output prompt response completion instruction query context passage document doc text "
    "conversation message reply summary article content candidate transcript"
)
SLICES = _words(
    "category language lang locale topic domain type kind intent source dataset subset segment slice tag task "
    "aspect criterion system model difficulty length channel product region version"
)
GROUPS = _words("group conversation thread session query qid")
IDS = _words("id uid uuid key")
ITEMS = _words("item example sample row record case test")
METADATA = _words("date time timestamp created updated latency cost token name email by")

_KNOWN = MODELS | JUDGES | PEOPLE | REFERENCES | PARTS | FIELDS | SLICES | GROUPS | IDS | METADATA
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_MODEL_NAME = re.compile(r"gpt|llama|\d+b(?![a-z])|(?<![a-z])o[134](?!\d)")
VERDICT_WORDS = _words(
    "pass fail passed failed yes no y n true false good bad correct incorrect wrong right ok a b tie accept reject "
    "accepted rejected relevant irrelevant safe unsafe unclear ship hold valid invalid acceptable unacceptable"
)
_MOST_KINDS = 30


@dataclass(eq=False)
class Column:
    header: str
    values: list[str]
    """The filled cells of the first rows, stripped."""
    scale: Scale | None

    @cached_property
    def tokens(self) -> list[str]:
        return tokens(self.header)

    def says(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.tokens)

    def says_only(self, words: frozenset[str]) -> bool:
        return bool(self.tokens) and words.issuperset(self.tokens)

    @cached_property
    def owner(self) -> tuple[str, ...]:
        return owner_in(self.header)

    @property
    def owner_name(self) -> str:
        pieces = re.split(r"([\s_.:/-]+)", self.header)
        kept = [
            piece + separator
            for piece, separator in zip(pieces[::2], [*pieces[1::2], ""], strict=True)
            if fold(piece) not in PARTS
        ]
        return "".join(kept).strip(" _.:/-") or self.header

    @property
    def names_model(self) -> bool:
        if self.says(MODELS) or _MODEL_NAME.search(self.header.lower()):
            return True
        return self.says(JUDGES) and not self.says(PEOPLE)

    @cached_property
    def kinds(self) -> set[str]:
        return {fold(value[: LONGEST_LABEL + 1]) for value in self.values}

    @property
    def is_short(self) -> bool:
        return self._mostly([len(value) <= LONGEST_LABEL for value in self.values])

    @property
    def has_few_kinds(self) -> bool:
        return not self.values or (self.is_short and len(self.kinds) <= _MOST_KINDS)

    @property
    def repeats(self) -> bool:
        return self.has_few_kinds and 2 * len(self.kinds) <= len(self.values)

    @property
    def is_unique(self) -> bool:
        return len(set(self.values)) == len(self.values) > 0

    @cached_property
    def is_numeric(self) -> bool:
        return self._mostly([read_number(value) is not None for value in self.values])

    @cached_property
    def is_on_scale(self) -> bool:
        scale = self.scale
        return scale is not None and self._mostly([scale.read(value[:200]) is not None for value in self.values])

    @cached_property
    def holds_verdicts(self) -> bool:
        """Whether the values alone look like somebody's answers, on this scale or on a common one."""
        if self.is_on_scale or self._mostly([value.casefold() in VERDICT_WORDS for value in self.values]):
            return True
        return self.is_numeric and all(abs(read_number(value) or 0) <= 10 for value in self.values)

    @staticmethod
    def _mostly(found: Sequence[bool]) -> bool:
        return 2 * sum(found) > len(found)


def owner_in(header: str) -> tuple[str, ...]:
    """Whose column it is: `gpt4` of both `gpt4_verdict` and `gpt4_reasoning`."""
    return tuple(token for token in tokens(header) if token not in PARTS)


def is_familiar(header: str) -> bool:
    found = [token for token in tokens(header) if not token.isdigit()]
    return bool(found) and found[-1] in _KNOWN - VERDICT_WORDS and len(found) <= 3


def tokens(name: str) -> list[str]:
    """A header's words and numbers, with known plurals made singular."""
    found = _TOKEN.findall(fold(_CAMEL_HUMP.sub(" ", name)))
    return [word[:-1] if word.endswith("s") and word[:-1] in _KNOWN else word for word in found]
