"""Twenty people label one set at the same time, on a real server."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, Request, build_opener

ROWS, LABELS, PEOPLE = 40, 3, 20
SET_UP = f"""
from labelling.queue.planning import plan_labelling
from labelling.sets.editing import add_item
from registry.teams.services import create_project
from registry.teams.tokens import create_token
from tests.making import make_rubric, make_set
from registry.teams.joining import accept_invitation, invite, new_user
from tests.people import start_team
owner = start_team("Acme")
target = make_set(owner, make_rubric(owner, create_project(owner, "App")))
for row in range({ROWS}):
    add_item(owner, target, dict(answer=str(row)))
plan_labelling(owner, target, {LABELS})
for person in range({PEOPLE}):
    invitation, _ = invite(owner, f"{{person}}@acme.example", "labeller")
    print(create_token(accept_invitation(invitation, new_user(invitation.email, str(person))), "tests")[1])
"""
STORED_AND_VERIFIED = """
import json
from calibration.audit.live import verify_team
from labelling.labels.models import Label
from labelling.sets.models import Entry
from registry.teams.models import Team
team = Team.objects.get(slug="acme")
labels = [[label.note, label.item.private["answer"]] for label in Label.objects.filter(event__team=team)]
report = verify_team(team, [], "")
assert not report.broken, report
print(json.dumps([labels, list(Entry.objects.filter(set__project__team=team).values_list("votes", flat=True))]))
"""


def test_no_label_is_lost_or_doubled(real_server):
    server = real_server.server

    def work(person, token):
        def post(path, **data):
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            address = f"{server.url.rstrip('/')}/api/v1/teams/acme/projects/app/tasks/{path}/"
            with build_opener(ProxyHandler({})).open(Request(address, json.dumps(data).encode(), headers)) as reply:
                return json.load(reply)["next"]

        given, task = [], post("next")
        while task:
            given.append([f"By {person}", task["content"]["answer"]])
            assert "By " not in json.dumps(task)
            # Some send each label twice, as a double click or a retry would.
            sent = [post(f"{task['id']}/label", value="pass", note=f"By {person}") for _ in range(1 + person % 2)]
            task = sent[-1]
        return given

    tokens = server.installation.python(SET_UP).split()
    with ThreadPoolExecutor(PEOPLE) as pool:
        given = [label for labels in pool.map(work, range(PEOPLE), tokens) for label in labels]
    stored, votes = json.loads(server.installation.python(STORED_AND_VERIFIED))
    assert sorted(stored) == sorted(given)
    assert (len(stored), votes) == (ROWS * LABELS, [LABELS] * ROWS)
    assert "locked" not in server.output
