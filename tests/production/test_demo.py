from django.template.loader import render_to_string

from calibration.decisions.services import grant
from calibration.decisions.standing import standing
from calibration.production.models import DriftCheck, Flag
from calibration.site.demo.model import start_model
from calibration.site.demo.production import load_production
from calibration.site.demo.steps import start_team
from calibration.site.demo.support import load_support
from registry.connections.services import create_connection
from registry.judges.models import Judge
from tests.making import make_record


def test_the_demo_shows_flags_an_audit_and_drift_in_the_panels(db):
    members = start_team("Support")
    create_connection(owner := members["owner"], "Rules", "compatible", url=start_model())
    load_support(members)
    judge = Judge.objects.get(slug="refund-status")
    version, target = judge.versions.get(number=judge.live), judge.rubric.sets.earliest("id")
    if standing(version).state != "trusted":
        grant(owner, make_record(owner, version, target, "held-out", "triage"), "approve")
    load_production(members)
    assert DriftCheck.objects.get().drifted and standing(version).state == "trusted"
    flag = Flag.objects.get(state="accepted")
    context = {"project": judge.project, "judge": judge, "set": target, "entry": flag.entry}
    panels = {"judge": "4 open flags", "set": "Flagged in production: 1", "entry": flag.get_absolute_url()}
    for name, words in panels.items():
        assert words in render_to_string(f"production/{name}_panel.html", context)
