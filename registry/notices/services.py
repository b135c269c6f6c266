"""Telling a team's owners: in the app, and by mail and webhook where those are set up."""

import secrets
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from registry.errors import Refused
from registry.history.chain import record
from registry.jobs.services import start_job
from registry.judges.addresses import AddressError, check_url
from registry.notices.models import Webhook
from registry.teams.access import require
from registry.teams.encryption import encrypt
from registry.teams.models import Membership, Project
from registry.teams.roles import Can, Role
from registry.teams.services import people_in

MAIL_JOB, WEBHOOK_JOB = "notice.mail", "notice.webhook"
MOST_WEBHOOKS = 10
LONGEST_URL = 2000


@transaction.atomic
def tell_owners(project: Project, kind: str, text: str, page: str) -> None:
    """`text` leaves the server, so it holds no item's text."""
    owners = list(people_in(project.team).filter(role=Role.OWNER))
    for owner in owners:
        notice = owner.notices.create(project=project, text=text, page=page)
        if settings.CAN_SEND_MAIL:
            start_job(owner, MAIL_JOB, notice.pk, project, "Mailing a notice")
    message = {"id": secrets.token_hex(16), "kind": kind, "team": project.team.slug, "project": project.slug}
    for webhook in project.team.webhooks.all():
        body = message | {"text": text, "url": settings.PUBLIC_URL + page}
        start_job(owners[0], WEBHOOK_JOB, webhook.pk, project, f"Calling the webhook at {webhook.host}", body=body)


def add_webhook(actor: Membership, url: str) -> tuple[Webhook, str]:
    """The webhook, and the secret that signs its messages. That can't be had again."""
    require(actor, Can.MANAGE)
    try:
        check_url(url, actor.user.is_superuser)
    except AddressError as error:
        raise Refused(str(error), "url") from error
    if not url.isascii():
        raise Refused("Give the URL in ASCII, as a browser copies it.", "url")
    secret = secrets.token_urlsafe(32)
    with record(actor, "webhook.added") as change:
        if actor.team.webhooks.count() >= MOST_WEBHOOKS:
            raise Refused(f"A team has at most {MOST_WEBHOOKS} webhooks.")
        webhook = actor.team.webhooks.create(
            host=(urlsplit(url).hostname or "")[:255],
            encrypted_url=encrypt(url),
            encrypted_secret=encrypt(secret),
            allow_private=actor.user.is_superuser,
        )
        change.about(actor.team, host=webhook.host)
    return webhook, secret


def remove_webhook(actor: Membership, webhook: Webhook) -> None:
    require(actor, Can.MANAGE)
    with record(actor, "webhook.removed") as change:
        change.about(actor.team, host=webhook.host)
        webhook.delete()
