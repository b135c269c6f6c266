"""`judge-registry compare`, on small files and on public data with known figures."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

from calibration.site.cli import main
from tests.stats.making import SCALES, random_rows


@pytest.fixture
def compare(capsys, tmp_path):
    """Runs the command on a path or on a file's text, and gives its exit code and what it printed."""

    def run(table, options):
        if isinstance(table, str):
            text, table = table, tmp_path / "rows.csv"
            table.write_text(text)
        code = main(["compare", str(table), *options.split(" ")])
        printed = capsys.readouterr()
        assert bool(printed.out) != bool(printed.err)
        return code, json.loads(printed.out) if "--json" in options else printed.out or printed.err

    return run


@pytest.fixture
def data():
    if not os.environ.get("REFERENCE_DATA"):
        pytest.skip("REFERENCE_DATA doesn't name the folder of public calibration data")
    return Path(os.environ["REFERENCE_DATA"])


@pytest.mark.parametrize("number", range(8))
def test_expected_figures(compare, data, number):
    case = json.loads((data / "expected.json").read_text())[number]
    options = [
        f"--{name} {value}"
        for name, values in case["options"].items()
        for value in (values if isinstance(values, list) else [values])
    ]
    figures = compare(data / case["file"], " ".join([*options, "--json"]))[1]["figures"]
    assert {name: figures[name]["value"] for name in case["figures"]} == approx(case["figures"], abs=5.1e-7)


def test_published_kappas_between_annotators(compare, data):
    options = "--scale pairwise --judge gpt35 --human annotator1 annotator2 annotator3 --json"
    pairs = compare(data / "pandalm.csv", options)[1]["rater_pairs"]
    assert [round(pair["figures"]["kappa"]["value"], 2) for pair in pairs] == [0.85, 0.88, 0.86]


@pytest.mark.parametrize(("judge", "same"), [("gpt4", 91), ("chatgpt", 64), ("falcon", 14)])
def test_published_swap_consistency(compare, data, judge, same):
    options = f"--scale pairwise --judge {judge} --swapped {judge}_swapped --reference gold --json"
    assert compare(data / "llmbar-natural.csv", options)[1]["figures"]["swap_consistency"]["count"] == same


@pytest.mark.parametrize(("judge", "advantage"), [("gpt4o", 0.48), ("llama31", 0.58)])
def test_published_alternative_annotator_test(compare, data, judge, advantage):
    options = f"--scale 1-5 --judge {judge} --human expert1 expert2 expert3 --json"
    figures = compare(data / "summeval.csv", options)[1]["figures"]
    assert (figures["alt_test_winning_rate"]["value"], round(figures["alt_test_advantage"]["value"], 2)) == (
        0,
        advantage,
    )


def test_published_ndcg(compare, data):
    def lines(name):
        return map(str.split, (data / "trec" / name).read_text().splitlines())

    ranks = {(query, doc): rank for query, _, doc, rank, *_ in lines("bm25.run")}
    rows = [f"{query},{ranks.get((query, doc), '')},{grade},{grade}" for query, _, doc, grade in lines("nist.qrels")]
    options = "--scale 0-3 --judge copy --reference nist --query query --rank bm25 --json"
    result = compare("\n".join(["query,bm25,nist,copy", *rows]), options)[1]
    assert result["ranking"]["rankers"]["bm25"]["reference"] == approx(0.4458, abs=5e-5)


@pytest.mark.parametrize("scale", SCALES, ids=str)
def test_the_report_has_a_part_for_all_that_the_file_holds(compare, tmp_path, scale):
    with (tmp_path / "full.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["ann", "bo", "cy", "di", "judge", "sure", "language", "query", "old", "new"])
        writer.writeheader()
        for row in random_rows(scale, 0):
            answer = {"judge": row.answer.value, "sure": row.answer.confidence, "query": row.group}
            writer.writerow({**dict(row.labels), **row.slices, **row.ranks, **answer})
    options = f"--scale {scale.spec} --judge judge --human ann bo cy --confidence sure --slice language --query query"
    parts = ["Kappa", "People: ", "Judge and ann", "ann and bo", "language: de", "Tolerated disagreement"]
    if scale.passing:
        options += f" --rank old new --pass-mark={scale.pass_mark}"
        parts += ["False passes", "nDCG@10"]
    code, report = compare(tmp_path / "full.csv", options)
    assert code == 0 and [part for part in parts if part not in report] == []


def test_scores_and_own_words(compare):
    table = "person,score\ngood,0.9\nbad,0.5\nbad,0.1\ngood,oops\ngood,\n"
    _, result = compare(table, "--judge score --threshold 0.5 --human person --word good=pass --word bad=fail --json")
    assert result["confusion"]["counts"] == [[1, 0], [1, 1]]
    assert result["unjudged"] == {"unreadable": {"pass": 1}, "missing": {"pass": 1}}


def test_an_adjudication_overrules_the_raters(compare):
    table = "a,b,final,judge\nyes,yes,no,yes\nyes,no,,yes\nyes,yes,,yes\nyes,yes,unclear,yes\n"
    _, result = compare(table, "--judge judge --human a --human b --reference final --json")
    assert (result["confusion"]["counts"], result["figures"]["unresolved"]["value"]) == ([[1, 0], [1, 0]], 2)


def test_a_repeated_id_counts_once_unless_ids_are_off(compare):
    table = "id,person,judge\n1,pass,pass\n1,pass,pass\n"
    once, twice = (compare(table, f"--judge judge --human person --json{off}")[1] for off in ("", " --id="))
    assert (once["figures"]["compared"]["value"], once["repeated_rows"]) == (1, 1)
    assert twice["figures"]["compared"]["value"] == 2


@pytest.mark.parametrize(
    ("pairs", "on_bad", "code", "words"),
    [(20, "fail", 0, "meets"), (20, "pass", 1, "misses"), (5, "fail", 1, "not yet")],
)
def test_a_bar_sets_the_exit_code(compare, pairs, on_bad, code, words):
    done = compare(
        "person,judge\n" + f"pass,pass\nfail,{on_bad}\n" * pairs, "--judge judge --human person --bar triage"
    )
    assert done[0] == code and words in done[1]


def test_no_control_character_reaches_the_terminal(compare):
    table = "person,judge,topic\n" + "pass,fail,\x1b[2Jtax\n" * 20 + "fail,fail,\x9b\u202elaw\n" * 60
    _, report = compare(table, "--judge judge --human person --slice topic")
    assert report.count("tax") == 2 and report.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--human person", "Row 3, column “person”"),
        ("--human persn", "no column “persn”"),
        ("--slice person", "--human or --reference"),
        ("--human judge", "can't be both"),
        ("--human person --scale 5", "not a scale"),
        ("--human person --rank rank", "--rank needs --query"),
        ("--human person --word good", "good=pass"),
        ("--human person --bar ranking", "doesn't apply"),
    ],
)
def test_bad_input_exits_2_with_one_message(compare, options, words):
    code, message = compare("person,judge,rank\npass,pass,1\nperhaps,fail,2\n", f"--judge judge {options}")
    assert code == 2 and words in message and message.count("\n") == 1


def test_it_needs_no_django(tmp_path):
    (tmp_path / "rows.csv").write_text("person,judge\npass,pass\n")
    code = "import sys; from calibration.site.cli import main; sys.exit(main() or 'django' in sys.modules)"
    arguments = ["compare", tmp_path / "rows.csv", "--judge", "judge", "--human", "person"]
    assert b"agreed" in subprocess.check_output([sys.executable, "-c", code, *arguments])


def test_trec_files_give_the_figures_of_the_table_made_from_them(compare, data):
    (case,) = [case for case in json.loads((data / "expected.json").read_text()) if case["file"] == "trec-dl21.csv"]
    judge, people, run = (data / "trec" / name for name in ("gpt4o.qrels", "nist.qrels", "bm25.run"))
    # The table took the run's own rank column, which orders some tied scores otherwise than trec_eval does.
    _, result = compare(judge, f"{people} {run} --scale 0-3 --judge gpt4o --reference nist --rank p_bm25_listed --json")
    assert {name: result["figures"][name]["value"] for name in case["figures"]} == approx(case["figures"], abs=5.1e-7)
    assert [len(rows) for rows in result["unmatched_rows"].values()] == [3462, 6]


@pytest.mark.parametrize(
    ("labels", "verdicts"),
    [
        ("id,person\n1,pass\n2,fail\n3,pass\n", "ID;judge\n2;fail\n9;pass\n1;fail\n"),
        ("id,answer,person\n1,Hi,pass\n2,Yo,fail\n3,Ho,pass\n", "judge,answer\nfail,Yo\npass,Eh\nfail,Hi\n"),
    ],
)
def test_a_second_file_joins_on_the_id_or_the_text(compare, tmp_path, labels, verdicts):
    other = tmp_path / "verdicts.csv"
    other.write_text(verdicts)
    _, result = compare(labels, f"{other} --judge judge --human person --json")
    assert (result["confusion"]["counts"], result["unmatched_rows"]) == ([[0, 1], [0, 1]], {str(other): [3]})
    assert "(row numbers: 3)" in " ".join(compare(labels, f"{other} --judge judge --human person")[1].split())


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [
        ("judge\npass\n", "shares no id"),
        ("id,judge\n1,pass\n1,fail\n", "Rows 2 and 3"),
        ("id,judge,person\n1,pass,fail\n", "is in two files"),
    ],
)
def test_files_that_cannot_be_joined(compare, tmp_path, verdicts, words):
    other = tmp_path / "verdicts.csv"
    other.write_text(verdicts)
    code, message = compare("id,person\n1,pass\n", f"{other} --judge judge --human person")
    assert code == 2 and words in message
