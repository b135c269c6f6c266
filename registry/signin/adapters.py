"""Where allauth asks this product what to do."""

import logging
from typing import Any, NoReturn

import qrcode
from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.base import AuthError
from django.contrib import messages
from django.http import HttpRequest
from qrcode.image.svg import SvgPathFillImage

from registry.errors import Refused
from registry.signin.services import admit
from registry.teams import encryption
from registry.teams.adapter import sign_in, turn_away

logger = logging.getLogger(__name__)

FAILED = "Single sign-on failed. Try again. If it fails again, the operator finds the cause in the server's log."
KEY_LOST = (
    "Your code can't be checked, as the server's encryption key has changed. "
    "Ask the operator to restore the key, or to reset your two-factor sign-in."
)


class SingleSignOn(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> NoReturn:
        """Takes over once allauth has done the protocol, so that its sign-up and its linking never run."""
        token, profile = (sociallogin.account.extra_data.get(part, {}) for part in ("id_token", "userinfo"))
        if not token.get("sub") or profile.get("sub") != token["sub"]:
            self.on_authentication_error(request, None, exception="no ID token, or one for another subject")
        # An address and the word that it is verified must come from the same place.
        vouching = profile if "email_verified" in profile or "email" not in token else token
        claims = {"name": profile.get("name"), **vouching, "iss": token["iss"]}
        try:
            user, lost_password = admit(claims)
        except Refused as refusal:
            raise ImmediateHttpResponse(turn_away(request, str(refusal))) from None
        response = sign_in(request, user, sociallogin.get_redirect_url(request), by_provider=True)
        if lost_password:
            messages.info(request, "From now on you sign in with single sign-on. Your password no longer works.")
        raise ImmediateHttpResponse(response)

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, **details: Any
    ) -> NoReturn:
        if error == AuthError.CANCELLED:
            raise ImmediateHttpResponse(turn_away(request, "Your provider did not sign you in."))
        cause = getattr(exception, "__cause__", None) or exception or request.GET.get("error")
        logger.warning("Single sign-on failed: %r", cause or "this browser did not start it, or it has expired")
        raise ImmediateHttpResponse(turn_away(request, FAILED))


class TwoFactor(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": "That code is wrong, or has been used. Wait for the next one, and check your phone's clock."
    }

    def build_totp_svg(self, url: str) -> str:
        """On white, since a camera can't read black on a dark page."""
        return qrcode.make(url, image_factory=SvgPathFillImage).to_string(encoding="unicode")

    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return encryption.decrypt(encrypted_text)
        except Refused:
            raise ImmediateHttpResponse(turn_away(context.request, KEY_LOST)) from None
