"""Loading the demo once, and its sign-in links."""

from django.conf import settings
from django.db import transaction

from calibration.records.models import Calibration
from calibration.site.demo.audit import load_audit
from calibration.site.demo.labelling import load_labelling
from calibration.site.demo.model import start_model
from calibration.site.demo.probes import load_probes, load_staged
from calibration.site.demo.production import load_production
from calibration.site.demo.search import load_search
from calibration.site.demo.steps import start_team
from calibration.site.demo.support import load_support
from registry.connections.models import Connection
from registry.connections.services import change_connection, create_connection
from registry.errors import Refused
from registry.teams.joining import sign_in_link
from registry.teams.models import Membership, Team
from registry.teams.roles import Can, Role

_CONNECTION = "Demo rules (no real model)"
_TEAMS = {
    "Support": [load_support, load_probes, load_staged, load_labelling, load_production, load_audit],
    "Search": [load_search],
}


def prepare() -> list[tuple[str, str]]:
    """A description and a link for each of the demo's users, the main one first."""
    loaded = settings.HOME / "demo-loaded"
    url = start_model()
    for connection in Connection.objects.filter(name=_CONNECTION):
        founder = connection.team.memberships.earliest("id")
        if founder.can(Can.MANAGE):
            change_connection(founder, connection, url=url)
    if not Team.objects.exists():
        with transaction.atomic():
            teams = {name: start_team(name) for name in _TEAMS}
            create_connection(teams["Support"][Role.OWNER], _CONNECTION, "compatible", url=url)
        for name, parts in _TEAMS.items():
            for load in parts:
                load(teams[name])
        loaded.touch()
    elif not loaded.exists():
        raise Refused(f"Loading the demo was interrupted. Delete {settings.HOME} and start again.")
    first_record = Calibration.objects.earliest("id").get_absolute_url()
    links: list[tuple[str, str]] = []
    for member in Membership.objects.filter(user__email__regex=rf"^({'|'.join(Role)})@\w+\.example$").order_by("id"):
        words = f"{member.team}, as {member.role}" if links else "Open a calibration record, as the owner of Support"
        links.append((words, sign_in_link(member.user, "/" if links else first_record, reusable=True)))
    return links
