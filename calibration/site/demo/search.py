"""The search team: a generous graded judge, a pairwise one with two biases, and one that names kinds of failure."""

from itertools import product
from random import Random
from typing import Any

from calibration.bars.services import bar_from_preset
from calibration.probes.models import ProbeKind
from calibration.probes.planning import Asked
from calibration.probes.services import start_probe
from calibration.records.models import Calibration
from calibration.site.demo.steps import MADE_UP, RATERS, Members, finish, load, measure
from labelling.items.splits import Split
from labelling.sets.services import create_set
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from registry.judges.method import Method
from registry.judges.services import register_judge
from registry.rubrics.scales import FIRST, SECOND, TIE, Kind, Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Wording
from registry.teams.models import Membership, Project
from registry.teams.roles import Role
from registry.teams.services import create_project

_GOODS = ("tent", "rucksack", "sleeping bag", "rain jacket", "head torch", "camping stove")
_WISHES = ("lightweight", "winter", "children's", "waterproof")
_MEANINGS = {
    "0": "Unrelated.",
    "1": "An accessory for it.",
    "2": "The right product, but not as asked.",
    "3": "As asked.",
}
_FAILURES = {"wrong product": "Picnic blanket", "accessory": "Repair kit for any {}", "wrong kind": "Classic {}"}
_PEOPLE = tuple(RaterColumns(name, name) for name in RATERS)


def load_search(members: Members) -> None:
    editor = members[Role.MAINTAINER]
    project = create_project(editor, "Shop search")
    wording = Wording("How well does the product answer the query?", (), _MEANINGS)
    mapping = Mapping(
        id="id",
        fields=("query", "product"),
        group="query",
        ranks=("keyword rank", "vector rank"),
        slices=("wish",),
        raters=_PEOPLE,
        judges=(JudgeColumns("relevance", "judge"),),
    )
    _calibrate(editor, project, "Relevance", "0-3", wording, _results(), mapping)
    wording = Wording("Which snippet tells the shopper more about what they asked for?")
    mapping = Mapping(
        id="id",
        fields=("query", "snippet A", "snippet B"),
        slices=("model A", "model B"),
        raters=_PEOPLE[:2],
        judges=(JudgeColumns("better-snippet", "judge", swapped="swapped"),),
    )
    pairs = _calibrate(editor, project, "Better snippet", "pairwise", wording, _pairs(), mapping)
    start_probe(editor, pairs.record, Asked(ProbeKind.SELF_PREFERENCE))
    start_probe(editor, pairs.record, Asked(ProbeKind.INJECTION))
    finish(project)
    mapping = Mapping(
        id="id",
        fields=("query", "product"),
        raters=_PEOPLE[:1],
        judges=(JudgeColumns("failure-kind", "judge", confidence="confidence"),),
    )
    wording = Wording("Why is this product a poor result for the query?")
    _calibrate(editor, project, "Kind of failure", ",".join(_FAILURES), wording, _failures(), mapping)


def _calibrate(
    editor: Membership, project: Project, name: str, scale: str, wording: Wording, rows: list[Any], mapping: Mapping
) -> Calibration:
    rubric = create_rubric(editor, project, name, Scale.parse(scale), wording).rubric
    version = register_judge(editor, rubric, mapping.judges[0].name, Method(model="demo-judge", prompt=MADE_UP))
    bar = bar_from_preset(editor, rubric, "triage" if version.scale.kind == Kind.CATEGORIES else "ranking")
    target = create_set(editor, rubric, f"{name} (model-written)")
    load(editor, target, rows, mapping, blind="yes", sampled="generated")
    return measure(editor, version, target, Split.DEVELOPMENT.value, bar)


def _results() -> list[dict[str, Any]]:
    random, rows = Random(1), []
    for good in _GOODS:
        for wish in _WISHES:
            products = [
                "Picnic blanket",
                f"Repair kit for any {good}",
                f"Classic {good}",
                f"{wish.capitalize()} {good}",
            ]
            grades = [3, 2, 2, 1, 1, 0, 0, 0]
            orders = [sorted(range(8), key=lambda at: random.gauss(-grades[at], noise)) for noise in (2.5, 1.0)]
            for at, grade in enumerate(grades):
                row = {"id": f"{wish} {good} {at}", "query": f"{wish} {good}", "wish": wish}
                row["product"] = f"{products[grade]}, model {random.randint(100, 999)}"
                slips = {name: grade + random.choices([0, 1, -1], [10, 1, 1])[0] for name in RATERS}
                given = {name: min(3, max(0, slip)) for name, slip in slips.items()}
                ranks = {"keyword rank": orders[0].index(at) + 1, "vector rank": orders[1].index(at) + 1}
                rows.append({**row, **given, **ranks, "judge": min(3, grade + (random.random() < 0.75))})
    return rows


def _pairs() -> list[dict[str, Any]]:
    random, rows = Random(2), []
    for good in _GOODS:
        for wish in _WISHES:
            for price in random.sample(range(20, 200), 2):
                telling, vague = (
                    f"A {wish} {good} for €{price}, in stock.",
                    f"Great gear for every trip, from €{price}.",
                )
                best = random.choice([FIRST, SECOND])
                first, second = (telling, vague) if best == FIRST else (vague, telling)
                calls = (FIRST, SECOND) if random.random() < 0.3 else (best, best)
                own = random.choice([FIRST, SECOND])
                calls = (own, own) if calls[0] == calls[1] and random.random() < 0.6 else calls
                writers = {
                    f"model {side}": "demo-writer" if side == own else "other-writer" for side in (FIRST, SECOND)
                }
                row = {
                    "id": f"{wish} {good} {price}",
                    "query": f"{wish} {good}",
                    "snippet A": first,
                    "snippet B": second,
                }
                labels = {RATERS[0]: best, RATERS[1]: TIE if random.random() < 0.05 else best}
                rows.append(row | writers | labels | {"judge": calls[0], "swapped": calls[1]})
    return rows


def _failures() -> list[dict[str, Any]]:
    random, rows = Random(3), []
    for good, wish, kind, number in product(_GOODS, _WISHES, _FAILURES, (1, 2)):
        confidence = round(random.uniform(0.5, 0.85) if kind == "accessory" else random.uniform(0.75, 1), 2)
        mistake = "accessory" if kind == "wrong product" else "wrong product"
        verdict = mistake if random.random() < 1.6 * (0.9 - confidence) else kind
        row = {"id": f"{wish} {good} {kind} {number}", "query": f"{wish} {good}", RATERS[0]: kind}
        rows.append({**row, "product": _FAILURES[kind].format(good), "judge": verdict, "confidence": confidence})
    return rows
