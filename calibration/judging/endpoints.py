"""Where a team's calls go, and the key that must show nowhere else."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from registry.judges.providers import PROVIDERS, Provider

_STAND_IN = re.compile(r".{0,7}|[A-Za-z -]{0,12}")
"""Servers that want no key are given a word such as "none" or "not-needed"."""


@dataclass(frozen=True)
class Endpoint:
    provider: str
    base_url: str = ""
    """Empty for the provider's own."""
    key: str = field(default="", repr=False)
    allow_private: bool = False
    context_tokens: int | None = None
    timeout: float = 120.0
    """Seconds for one attempt, from connecting to the last byte."""

    @property
    def preset(self) -> Provider:
        return PROVIDERS[self.provider]

    @property
    def url(self) -> str:
        return self.base_url or self.preset.default_url

    @property
    def context_limit(self) -> int | None:
        return self.context_tokens or self.preset.default_context_tokens

    @cached_property
    def _key_is_a_word(self) -> bool:
        return bool(_STAND_IN.fullmatch(self.key.strip()))

    @cached_property
    def _key_pattern(self) -> re.Pattern[str]:
        key = self.key.strip()
        if self._key_is_a_word:
            return re.compile(rf"(?<!\w){re.escape(key)}(?!\w)")
        # Also as JSON or a URL would spell it, and as OpenAI masks it, with both ends showing.
        spelled = "".join(c if c.isalnum() else rf"(?:\\*{re.escape(c)}|(?i:%|\\u00)(?i:{ord(c):02x}))" for c in key)
        return re.compile(rf"{spelled}|{re.escape(key[:3])}[\w-]{{0,12}}\*{{3,}}[\w-]*")

    def redact(self, text: str) -> str:
        """Text from the server, without the key that it may have echoed."""
        return self._key_pattern.sub("[key]", text) if self.key.strip() else text

    def redact_answer(self, text: str) -> str:
        """The same for a model's own text, in which a key such as "none" is only a word."""
        return text if self._key_is_a_word else self.redact(text)
