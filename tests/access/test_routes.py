"""Every route, with every method, as every role, an outsider and nobody. `-k NAME` walks one file of `routes/`."""

import re
from copy import deepcopy
from importlib import import_module
from pkgutil import iter_modules
from urllib.parse import urlencode

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, reverse

from registry.history.models import Event
from registry.teams.tokens import create_token
from tests.access import routes
from tests.access.route import READ
from tests.access.world import World
from tests.sharing import kept_for_now

pytestmark = pytest.mark.django_db

SUBJECTS = {found.name: import_module(f"{routes.__name__}.{found.name}") for found in iter_modules(routes.__path__)}

_WRITE = re.compile(r'(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "?(\w+)')
_BOOKKEEPING = {"cache", "django_session", "registry_token"}
_RECORD_OF_READING = {"calibration_gateanswer", "labelling_exposure", "registry_event"}


def _patterns(resolver, prefix=""):
    for each in resolver.url_patterns:
        if hasattr(each, "url_patterns"):
            yield from _patterns(each, f"{prefix}{each.namespace}:" if each.namespace else prefix)
        else:
            yield f"{prefix}{each.name}", each


PATTERNS = dict(_patterns(get_resolver()))


def test_every_route_and_method_is_listed():
    listed = {}
    for subject in SUBJECTS.values():
        for route in subject.ROUTES:
            listed.setdefault(route.name, set()).update(route.methods)
    assert len(PATTERNS) == len(list(_patterns(get_resolver()))), "Two routes share a name."
    assert sorted(PATTERNS.keys() ^ listed.keys()) == [], "List each route in a file in tests/access/routes/."
    for name, pattern in PATTERNS.items():
        if actions := getattr(pattern.callback, "actions", None):
            assert listed[name] == actions.keys() - {"head"}, name


class Caller:
    def __init__(self, who, member, other_marker):
        self.who, self.other_marker = who, other_marker
        browser, self.session, self.headers = Client(), {}, {}
        if member:
            browser.force_login(member.user)
            self.session = browser.cookies
            self.headers = {"Authorization": f"Bearer {create_token(member, 'tests')[1]}"}

    def call(self, client, method, address, data, last_event):
        """The response, its text, and what it changed beyond the record of a reading. All of that is then undone."""
        if in_api := address.startswith("/api/v1/"):
            options = {"headers": self.headers, "content_type": "application/json"}
        else:
            options = {}
        client.cookies.clear()
        client.cookies.update({} if in_api else deepcopy(self.session))
        tables = set()

        def watch(execute, sql, *arguments):
            tables.update(_WRITE.findall(sql[:100]))
            return execute(sql, *arguments)

        with transaction.atomic(), connection.execute_wrapper(watch):
            response = getattr(client, method)(address, None if method == "get" else data, **options)
            text = response.getvalue().decode(errors="replace")
            later = Event.objects.filter(pk__gt=last_event).exclude(kind="exposure.recorded")
            kinds = set(later.values_list("kind", flat=True)) if "registry_event" in tables else set()
            transaction.set_rollback(True)
        return response, text, (tables - _BOOKKEEPING - _RECORD_OF_READING) | kinds


@pytest.fixture(scope="module")
def shared(django_db_setup, django_db_blocker):
    with kept_for_now(django_db_blocker, lambda: (World("Acme"), World("Rival"))) as (ours, theirs):
        callers = [Caller(role, member, theirs.marker) for role, member in ours.members.items()]
        callers += [Caller("outsider", theirs.owner, ours.marker), Caller("anonymous", None, ours.marker)]
        yield ours, theirs, callers


def _address(route, place, things):
    """The route in one world's team and project, pointing at the things of the same or another world."""
    pattern = PATTERNS[route.name].pattern.regex.groupindex
    around = {name: getattr(place, name).slug for name in ("team", "project") if name in pattern}
    query = urlencode(route.query(things))
    return reverse(route.name, kwargs=around | route.at(things)) + (query and f"?{query}")


def _wrong_status(route, who, allowed, response):
    status = response.status_code
    sent_to_sign_in = status == 401 or "/login/" in response.get("Location", "")
    if who in allowed:
        return status in (401, 403, 404, 405) or status >= 500 or (sent_to_sign_in and "anonymous" not in allowed)
    if who == "anonymous":
        return not (sent_to_sign_in or status in route.refusals)
    return status not in (route.refusals or [404 if who == "outsider" else 403])


def _faults(client, route, ours, theirs, callers):
    address, data = _address(route, ours, ours), route.data(ours)
    last_event = Event.objects.latest("id").pk
    # A page's function takes any method, so the owner tries the one that isn't listed too.
    unlisted = [] if route.name.startswith("api-") else sorted({"get", "post"} - route.methods.keys())
    for caller in callers:
        for method in [*route.methods, *unlisted * (caller.who == "owner")]:
            response, text, changed = caller.call(client, method, address, data, last_event)
            allowed, said = route.methods.get(method), f"{method.upper()} {route.name} as {caller.who}"
            if allowed is not None and _wrong_status(route, caller.who, allowed, response):
                yield f"{said} answers {response.status_code}"
            if changed and (caller.who not in (allowed or ()) or (caller.who == "auditor" and not route.own_affair)):
                yield f"{said} changes {sorted(changed)}"
            if caller.other_marker in text:
                yield f"{said} shows another team's data"
            if caller.who not in READ and ours.private in text:
                yield f"{said} shows a note or a judge's reasoning"
    if (crossed := _address(route, ours, theirs)) != address and not route.secret_address:
        for method in route.methods:
            response, text, changed = callers[0].call(client, method, crossed, data, last_event)
            if (
                changed
                or theirs.private in text
                or (route.at(ours) != route.at(theirs) and response.status_code not in (400, 404))
            ):
                yield f"{method.upper()} {route.name} reaches another team's object ({response.status_code})"


@pytest.mark.parametrize("subject", SUBJECTS)
def test_who_gets_in(shared, subject, settings):
    module, (ours, theirs) = SUBJECTS[subject], deepcopy(shared[:2])
    for world in (ours, theirs) * hasattr(module, "furnish"):
        module.furnish(world)
    # A job that a walked request starts is rolled back before it is sent.
    settings.LONGEST_WAIT_SECONDS = 0
    client = Client(raise_request_exception=False)
    faults = [fault for route in module.ROUTES for fault in _faults(client, route, ours, theirs, shared[2])]
    assert not faults, "\n".join(faults)
