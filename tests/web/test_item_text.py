import pytest
from django.template import engines

from registry.templatetags.items import excerpt
from registry.web.prose import LONGEST_MARKDOWN


def shown(fields, tag="item_fields"):
    return engines["django"].from_string(f"{{% load items %}}{{% {tag} fields %}}").render({"fields": fields})


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        ("<script>alert(1)</script>", "<script"),
        ("![a](https://pictures.example/a.png)", "<img"),
        ("![<b>](https://pictures.example/a.png)", "<b>"),
        ("[a](javascript:alert(1))", "<a"),
        ("[a](/accounts/logout/)", "<a"),
        ("| a |\n|--:|\n| 1 |", "style="),
        ("# Title", "<h1"),
        ("a\0b", "\0"),
        ("a\u202eb", "\u202e"),
    ],
)
def test_text_loads_nothing_and_runs_nothing(text, absent):
    for fields in ({text: text}, {"a": [text]}, {"a": [{"role": text, "content": text}]}, {"a": {"b": text}}):
        assert absent not in shown(fields)
        assert absent not in shown(fields, "item_excerpt")


def test_the_source_is_offered_only_where_it_differs():
    assert "Source" not in shown({"answer": 'Paid <today> & "done".\n\nThanks.'})
    page = shown({"answer": "**Paid**, see [this](https://shop.example)."})
    assert "<strong>Paid</strong>" in page
    assert 'href="https://shop.example"' in page
    assert '<pre tabindex="0">**Paid**' in page


def test_nothing_that_a_judge_would_read_is_dropped():
    turn = {"role": "assistant", "content": None, "tool_calls": [{"name": "find_order"}]}
    page = shown({"talk": [turn], "answer": "[1]: https://shop.example/terms", "score": 0, "nul": "a\0b"})
    for words in ("find_order", "[1]: https://shop.example/terms", ">0<", "a␀b"):
        assert words in page


def test_very_long_text_shows_whole_without_being_parsed():
    page = shown({"answer": "*a* " * LONGEST_MARKDOWN + "the end"})
    assert "the end" in page
    assert "<em>" not in page
    assert shown({"passages": ["*a* " * 2500] * 100}).count('class="prose"') == 6


def test_a_short_text_cannot_make_a_huge_table():
    assert "<td>" not in shown({"answer": "|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250})


def test_an_excerpt_is_one_short_line():
    assert excerpt("one\n\ntwo") == "one two"
    assert excerpt("word " * 10**6, 12) == "word word w…"
    page = shown({"talk": [{"role": "user", "content": word} for word in ("first", "second", "third")]}, "item_excerpt")
    assert [word in page for word in ("first", "second", "third")] == [False, True, True]
