"""A preview that says which values differ gives the stored ones away."""

from itertools import product

import pytest

from labelling.exposure.models import Exposure
from labelling.labels.models import Label
from labelling.queue.planning import plan_labelling
from tests.making import import_rows, rows_of

STORED = (1, "pass", "pass"), (1, "fail", "fail")


@pytest.mark.parametrize(
    ("reason", "column"), [*product(["held-out", "to label"], ["label", "verdict"]), ("held-out", "reference")]
)
def test_right_and_wrong_guesses_at_withheld_rows_look_alike(owner, maintainer, answers, reason, column):
    rows = rows_of(*STORED, **{"reference": "pass"} if column == "reference" else {})
    import_rows(owner, answers, rows, split="held-out" if reason == "held-out" else "")
    if reason == "to label":
        plan_labelling(owner, answers, 2, people=[owner, maintainer])
    previews = [
        import_rows(maintainer, answers, [{"id": "r0", column: guess}], dry_run=True).preview
        for guess in ("pass", "fail")
    ]
    assert previews[0] == previews[1]
    assert not Exposure.objects.filter(user=maintainer.user).exists()


def test_with_consent_the_file_counts_and_a_stored_note_stays(owner, maintainer, answers):
    import_rows(owner, answers, rows_of(*STORED, note="Kept"), split="held-out")
    done = import_rows(maintainer, answers, rows_of((2, "pass", "pass")), supersede=True)
    assert (done.preview["counts"]["labels"], done.preview["counts"]["verdicts"]) == (2, 2)
    assert [(each.value, each.note) for each in Label.objects.order_by("id")[2:]] == [("pass", "Kept"), ("pass", "")]


def test_ones_own_held_out_file_can_be_imported_again(owner, answers):
    for _ in range(2):
        import_rows(owner, answers, rows_of(*STORED), split="held-out")
    assert Label.objects.count() == 2


def test_comparing_open_rows_is_recorded(owner, maintainer, answers):
    import_rows(owner, answers, rows_of(*STORED))
    preview = import_rows(maintainer, answers, rows_of((2, "pass", "pass")), dry_run=True).preview
    assert preview["changes"] == {"label": 1, "verdict": 1}
    assert set(Exposure.objects.filter(user=maintainer.user).values_list("shown", flat=True)) == {"labels", "verdicts"}
