from tests.access.route import ANYONE, NOBODY, SIGNED_IN, Route, form


def at_provider(world):
    return {"provider_id": "sso"}


# Nobody here has a provider, a second factor or a sign-in under way. tests/signin/ walks these with them.
ROUTES = [
    Route("openid_connect_login", at_provider, get=NOBODY, refusals=(404,)),
    Route("openid_connect_callback", at_provider, get=NOBODY, refusals=(404,)),
    form("account_reauthenticate", SIGNED_IN, own_affair=True),
    Route("mfa_index", get=SIGNED_IN),
    form("mfa_authenticate", ANYONE),
    form("mfa_reauthenticate", SIGNED_IN, own_affair=True),
    form("mfa_activate_totp", SIGNED_IN, own_affair=True),
    form("mfa_deactivate_totp", NOBODY, refusals=(404,)),
    form("mfa_generate_recovery_codes", SIGNED_IN, own_affair=True),
    Route("mfa_view_recovery_codes", get=NOBODY, refusals=(404,)),
    Route("mfa_download_recovery_codes", get=NOBODY, refusals=(404,)),
]
