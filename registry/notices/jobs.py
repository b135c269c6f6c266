from datetime import timedelta
from http.client import HTTPException

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone

from registry.errors import Refused
from registry.history.canonical import canonical_bytes
from registry.jobs.worker import HandedBack, Lease, handles
from registry.judges.addresses import AddressError
from registry.notices.delivery import post_signed
from registry.notices.models import Notice, Webhook
from registry.notices.services import MAIL_JOB, WEBHOOK_JOB
from registry.teams.encryption import decrypt

MOST_ATTEMPTS = 8


@handles(MAIL_JOB)
def _mail(lease: Lease) -> None:
    notice = Notice.objects.get(pk=lease.job.target)
    text = f"{notice.text}\n\n{settings.PUBLIC_URL}{notice.page}\n"
    try:
        send_mail(f"Judge Registry: {notice.project.team} / {notice.project}", text, None, [notice.member.user.email])
    except OSError:
        _try_later(lease, "The mail server did not take the message.")
    with lease.finishing():
        pass


@handles(WEBHOOK_JOB)
def _call_webhook(lease: Lease) -> None:
    stored, failure = Webhook.objects.filter(pk=lease.job.target), ""
    for webhook in stored:
        url, secret = decrypt(webhook.encrypted_url), decrypt(webhook.encrypted_secret)
        try:
            status = post_signed(url, secret, canonical_bytes(lease.job.given["body"]), webhook.allow_private)
            failure = "" if 200 <= status < 300 else f"It answered {status}."
        except AddressError as error:
            failure = str(error)
        except OSError, HTTPException, UnicodeError:
            failure = "It could not be reached."
    stored.update(last_result=f"{timezone.now():%d %b %Y, %H:%M} UTC: {failure or 'Delivered.'}")
    if failure:
        _try_later(lease, failure)
    with lease.finishing():
        pass


def _try_later(lease: Lease, failure: str) -> None:
    attempts = lease.job.progress + 1
    if attempts >= MOST_ATTEMPTS:
        raise Refused(failure)
    lease.report(attempts)
    lease.hand_back(send=False, wait=timedelta(minutes=2**attempts))
    raise HandedBack
