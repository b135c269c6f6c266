from django.template.loader import render_to_string

from registry.rubrics.wording import Criterion, Wording


def test_a_criterions_level_stands_under_its_question():
    wording = Wording("", (Criterion("kind", "Is it kind?"), Criterion("true", "Is it true?")))
    call = {"outcome": "error", "private": {"criteria": [{"key": "true", "level": "mostly"}]}}
    shown = render_to_string("records/call.html", {"call": call, "wording": wording})
    assert "Is it true? <b>Mostly</b>" in shown and "Is it kind?" not in shown
