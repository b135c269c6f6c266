import pytest

from calibration.judging.model_names import family_of, without_model_names


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("openai/o3-mini", "gpt"),
        ("us.anthropic.claude-3-haiku", "claude"),
        ("Meta-Llama-3", "llama"),
        ("Acme-7b", "acme"),
    ],
)
def test_families(name, family):
    assert family_of(name) == family


@pytest.mark.parametrize(
    ("question", "answer", "seen"),
    [
        ("Who?", "I'm Claude, made by Anthropic.", "I'm [model], made by [model]."),
        ("Who?", "As Gemini, I agree. (gpt-4o-mini)", "As [model], I agree. ([model])"),
        ("Who?", "Claude 3.5 Sonnet says no.", "[model] says no."),
        ("Who painted it?", "Claude Monet, with a llama and a Falcon 9.", None),
        ("Which GPT reads images?", "GPT-4o does.", None),
    ],
)
def test_a_byline_is_hidden_and_a_subject_is_not(question, answer, seen):
    texts = {"question": question, "a": answer, "b": "No.", "model a": "llama"}
    assert without_model_names(texts, ("a", "b")) == texts | {"a": seen or answer, "model a": "[model]"}
