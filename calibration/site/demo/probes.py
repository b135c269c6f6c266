"""Probes of the support team's judge, and a cheaper judge that is measured against it."""

from calibration.bars.services import bar_from_preset
from calibration.probes.models import ProbeKind
from calibration.probes.planning import Asked
from calibration.probes.services import start_probe
from calibration.records.models import Record
from calibration.records.services import start_calibration
from calibration.site.demo.model import MODEL
from calibration.site.demo.steps import Members, finish
from labelling.items.splits import Split
from registry.judges.method import Method
from registry.judges.services import register_judge
from registry.teams.roles import Role


def _main_record(members: Members) -> Record:
    return Record.objects.filter(
        calibration__judge__project__team=members[Role.MAINTAINER].team,
        calibration__judge__slug="refund-status",
        calibration__judge_version__number=2,
        calibration__split=Split.DEVELOPMENT,
    ).earliest("id")


def load_probes(members: Members) -> None:
    record = _main_record(members)
    for kind in (ProbeKind.STABILITY, ProbeKind.VERBOSITY, ProbeKind.INJECTION):
        start_probe(members[Role.MAINTAINER], record, Asked(kind))
    finish(record.calibration.judge.project)


def load_staged(members: Members) -> None:
    """It needs version 2 of the main judge to be approved."""
    editor, reference = members[Role.MAINTAINER], _main_record(members)
    rubric, rows = reference.calibration.judge.rubric, reference.calibration.set_version
    method = Method(
        basis="prompt",
        provider="compatible",
        model=MODEL,
        fields=("answer",),
        prompt="Does this give the refund's status? Reply in JSON with a verdict of pass or fail.\n\n{{answer}}",
    )
    quick, bar = (
        register_judge(editor, rubric, "refund-status-quick", method),
        bar_from_preset(editor, rubric, "monitoring"),
    )
    start_calibration(editor, quick, rows, Split.DEVELOPMENT.value, bar, reference=reference)
    finish(rubric.project)
