import logging

from allauth.socialaccount.providers.openid_connect import views as openid
from django.http import HttpRequest, HttpResponse
from requests import RequestException

from registry.teams.adapter import turn_away

logger = logging.getLogger(__name__)


def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Reached by a link, since the content security policy lets no form lead to another site."""
    try:
        return openid.login(request, provider_id)
    except (RequestException, KeyError) as error:
        logger.warning("The identity provider's discovery document can't be read: %r", error)
        return turn_away(request, "Your sign-in provider can't be reached. Try again soon, or tell the operator.")
