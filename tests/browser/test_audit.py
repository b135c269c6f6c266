import os
import re
from pathlib import Path

from calibration.decisions.services import grant
from calibration.site.cli import main
from registry.rubrics.services import revise_rubric
from registry.rubrics.wording import Wording
from tests.decisions.making import in_days, measured
from tests.making import make_judge, make_record
from tests.runs.conftest import model
from tests.runs.making import called_judge, labelled_rows

__all__ = ["model"]


def test_an_auditor_goes_from_home_to_a_raw_reply_and_checks_a_bundle(
    visitor, owner, auditor, project, model, tmp_path
):
    made = called_judge(owner, project, model, labelled_rows(15, 15))
    grant(owner, make_record(owner, made.version, made.set), "approve", "It agrees with us on every row.")
    make_judge(owner, made.rubric, "Newcomer")
    revise_rubric(owner, made.rubric, made.version.scale, Wording("The answer is correct and kind."), "Tone counts")
    page = visitor.page
    visitor.sign_in(auditor)
    visitor.visit("/audit/")
    visitor.sees("1 of 2 judges is trusted")
    visitor.look("audit-home")

    page.get_by_role("link", name="Grader").first.click()
    page.get_by_text("What changed").click()
    visitor.look("timeline")
    page.get_by_label("As of (UTC)").fill(f"{in_days(200)}T12:00")
    visitor.press("Show")
    visitor.sees("Its standing: stale")
    visitor.look("timeline-as-of")

    visitor.press("Certificate")
    visitor.sees(made.version.fingerprint)
    visitor.look("certificate")
    printed = page.pdf(format="A4", path=Path(os.environ.get("SCREENSHOTS") or tmp_path) / "certificate.pdf")
    assert len(re.findall(rb"/Type /Page\b", printed)) in (1, 2)
    (saved := tmp_path / "saved.json").write_text(page.locator("#checkpoint").inner_text())
    page.get_by_role("link", name="30 of 30").first.click()
    page.locator("tbody a").first.click()
    visitor.sees("Raw reply")

    visitor.visit("/teams/acme/evidence/")
    visitor.look("evidence")
    with page.expect_download() as download:
        visitor.press("Export without text")
    assert main(["verify", str(download.value.path()), "--checkpoint", str(saved)]) == 0


def test_an_owner_invites_an_auditor_for_a_time_and_erases_an_item(visitor, owner, auditor, project):
    entry = measured(owner, project).set.entries.earliest("id")
    visitor.sign_in(owner)
    visitor.visit("/teams/acme/invite/")
    visitor.page.get_by_label("Auditor:").check()
    visitor.fill({"Their email address": "new@firm.example", "Their last day": in_days(9)})
    visitor.press("Make the link")
    visitor.sees("The invitation is ready")
    assert owner.team.invitations.latest("id").term.last_day.isoformat() == in_days(9)
    visitor.visit("/teams/acme/")
    visitor.press("Set a last day")
    visitor.fill({"Their last day": in_days(5)})
    visitor.press("Save")
    visitor.sees("Until the end of")
    visitor.look("team-auditors")

    visitor.visit(project.url("erase", entry.set.slug, entry.pk))
    visitor.fill({"Why": "Request 17"})
    visitor.look("erase")
    visitor.press("Erase it for good")
    visitor.sees("The text is erased")
    visitor.visit("/teams/acme/evidence/")
    visitor.sees("Request 17")
