"""Stored records hold the same figures as the oracles, and as `compare`."""

import json

import pytest
from pytest import approx

from calibration.records.display import line
from calibration.site.cli import main
from calibration.stats.bars import presets_for
from calibration.stats.catalogue import FIGURES
from registry.rubrics.scales import Scale
from tests.history.breaks import find_break
from tests.imports.ways import post_file
from tests.making import api_path, import_rows, make_rubric, make_set, rows_of


def calibrate(client, project, judge="grader", preset="monitoring"):
    given = {"set": "answers", "preset": preset}
    reply = client.post(api_path(project, "judges", judge, "calibrations"), given, format="json")
    assert reply.status_code == 201, reply.data
    return reply.json()["record"]


def values(record, names):
    return {name: record["result"]["figures"][name]["value"] for name in names}


def mapping_of(options):
    judge = {"name": "Grader", "verdict": options["judge"]}
    return {
        "raters": [{"name": column, "label": column} for column in options.get("human", [])],
        "judges": [judge | {part: options[part] for part in ("swapped", "confidence") if part in options}],
        "reference": options.get("reference", ""),
        "group": options.get("query", ""),
        "ranks": as_list(options.get("rank", [])),
    }


def as_list(given):
    return given if isinstance(given, list) else [given]


@pytest.mark.parametrize("number", range(8))
def test_expected_figures(api, owner, project, reference_data, number, capsys):
    case = json.loads((reference_data / "expected.json").read_text())[number]
    client, options, file = api(owner), case["options"], reference_data / case["file"]
    target = make_set(owner, make_rubric(owner, project, scale=options["scale"]))
    assert post_file(client, target, file.read_bytes(), mapping_of(options)).status_code == 201
    record = calibrate(client, project)
    assert values(record, case["figures"]) == approx(case["figures"], abs=5.1e-7)
    if case["file"] == "nq301.csv":
        arguments = [f"--{name}={value}" for name, given in options.items() for value in as_list(given)]
        main(["compare", str(file), *arguments, "--json"])
        assert record["result"]["figures"] == json.loads(capsys.readouterr().out)["figures"]
        assert find_break(owner.team) is None


@pytest.fixture
def judged(api, owner, project):
    def with_rows(*groups):
        import_rows(owner, make_set(owner, make_rubric(owner, project)), rows_of(*groups))
        return api(owner)

    return with_rows


def test_180_good_and_20_bad_answers(judged, project):
    client = judged((171, "pass", "pass"), (9, "pass", "fail"), (4, "fail", "pass"), (16, "fail", "fail"))
    expected = {"agreement": 0.935, "false_pass_rate": 0.2, "false_fail_rate": 0.05, "contamination": 4 / 175}
    assert values(calibrate(client, project), expected) == approx(expected)


def test_a_judge_that_passes_everything_misses_every_preset(judged, project):
    client = judged((180, "pass", "pass"), (20, "fail", "pass"))
    presets = [preset.key for preset in presets_for(Scale.parse("pass-fail"))]
    assert len(presets) >= 4
    for preset in presets:
        record = calibrate(client, project, preset=preset)
        assert (record["outcome"], values(record, ["agreement"])) == ("missed", {"agreement": 0.9}), preset


def test_perfect_agreement_on_passes_alone_meets_no_bar(judged, project):
    record = calibrate(judged((40, "pass", "pass")), project)
    assert values(record, ["agreement", "kappa"]) == {"agreement": 1, "kappa": None}
    assert record["outcome"] != "met"


def test_a_judges_errors_lower_coverage_and_are_no_labels(judged, project):
    client = judged((2, "pass", "pass"), (2, "fail", "fail"), (1, "pass", "timeout"), (1, "fail", None))
    expected = {"kappa": 1, "compared": 4, "coverage": 4 / 6}
    assert values(calibrate(client, project), expected) == approx(expected)


def test_among_grades_the_farthest_misses_come_first(api, owner, project):
    target = make_set(owner, make_rubric(owner, project, scale="0-3"))
    import_rows(owner, target, rows_of((1, "1", "2"), (1, "2", "2"), (1, "3", "0"), (1, "0", "2")))
    calibrate(api(owner), project)
    rows = api(owner).get(api_path(project, "judges", "grader", "calibrations", 1, "rows")).json()["results"]
    assert [(row["reference"], row["value"]) for row in rows] == [("3", "0"), ("0", "2"), ("1", "2"), ("2", "2")]


def test_only_a_count_of_rows_opens_rows():
    found = {"value": 0.5, "count": 1, "n": 2}
    opened = [line(FIGURES[name], found).rows for name in ("agreement", "human_agreement", "first_position_rate")]
    assert opened == ["kind=agree", "", ""]
