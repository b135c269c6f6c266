"""A judge version, ready to use: the request for an item, and the reading of a reply. It makes no call itself."""

from collections.abc import Iterable, Sequence
from typing import Any

from calibration.judging import bases, prompts
from calibration.judging.bases import Case, Reading, Token
from calibration.judging.model_names import without_model_names
from calibration.judging.protocols import request_body
from calibration.judging.replies import Material, Unreadable, without_thinking
from registry.judges.method import Basis, Method, MethodError
from registry.judges.outcomes import Answer, Outcome
from registry.judges.rules import validate_method
from registry.rubrics.checks import Fields, as_text, fill
from registry.rubrics.scales import FIRST, SECOND, Scale
from registry.rubrics.wording import Wording

TOKENS_PER_EXPLANATION = 120

_INSTRUCTIONS = {Basis.CRITERIA: prompts.criteria_instructions, Basis.HOLISTIC: prompts.holistic_instructions}
_READERS = {
    Basis.CRITERIA: bases.read_criteria,
    Basis.HOLISTIC: bases.read_holistic,
    Basis.PROMPT: bases.read_own_prompt,
}
_OTHER_SIDE = {FIRST: SECOND, SECOND: FIRST}


class Judge:
    """Build one for a run and share it between calls. Raises `MethodError` for a judge that can't be run here."""

    def __init__(self, scale: Scale, wording: Wording, method: Method) -> None:
        validate_method(method, scale, wording)
        if method.basis == Basis.EXTERNAL:
            raise MethodError("basis", "An external judge runs elsewhere. Import its verdicts.")
        self.scale, self.wording, self.method = scale, wording, method
        self.needs_call = method.calls_model(wording)
        basis = Basis(method.basis)
        self._read = _READERS[basis]
        self._instructions = _INSTRUCTIONS[basis](scale, wording, method) if basis in _INSTRUCTIONS else None

    def missing_fields(self, names: Iterable[str]) -> list[str]:
        """The fields that this judge needs, placeholders and checks included, and that are not among `names`."""
        present = set(names)
        return [name for name in self.method.fields if name not in present]

    def request_for(self, fields: Fields, swapped: bool = False) -> dict[str, Any]:
        """The exact request body, or an empty one where code decides alone. The order of its keys matters."""
        if not self.needs_call:
            return {}
        method, texts = self.method, self._texts(fields, swapped)
        if self._instructions is None:
            return request_body(method, fill(method.system, texts), fill(method.prompt, texts))
        schema = self._instructions.schema if method.enforce_schema else None
        return request_body(method, self._instructions.text, prompts.material(method, texts), schema)

    def request_template(self) -> dict[str, Any]:
        """The request with a `{{placeholder}}` in the place of each field."""
        return self.request_for({name: f"{{{{{name}}}}}" for name in self.method.fields})

    @property
    def reply_tokens(self) -> int:
        """Roughly the length of a reply. A model's hidden thinking can't be foreseen, and is left out."""
        asked = sum(not criterion.check for criterion in self.wording.criteria)
        expected = TOKENS_PER_EXPLANATION * (asked if self.method.basis == Basis.CRITERIA else 1)
        return min(expected, self.method.max_tokens or expected)

    def read(self, text: str, fields: Fields, swapped: bool = False, tokens: Sequence[Token] = ()) -> Reading:
        """Read a whole reply. After a swap, the verdict names the candidates as the item does."""
        material = Material(self._texts(fields, swapped))
        try:
            text = without_thinking(text, material)
            reading = self._read(Case(self.scale, self.wording, self.method, fields, material, text, tokens))
        except Unreadable as problem:
            return Reading(Answer(Outcome.UNREADABLE), error=str(problem))
        if swapped and (value := _OTHER_SIDE.get(reading.answer.value)):
            reading.answer = reading.answer._replace(value=value)
        return reading

    def _texts(self, fields: Fields, swapped: bool) -> dict[str, str]:
        texts = {name: as_text(fields[name]) for name in self.method.fields}
        if self.method.candidates:
            texts = without_model_names(texts, self.method.candidates)
        if swapped:
            if not self.method.candidates:
                raise ValueError("Only a pairwise judge has an order to swap.")
            first, second = self.method.candidates
            texts[first], texts[second] = texts[second], texts[first]
        return texts
