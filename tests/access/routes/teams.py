from registry.teams.joining import invite
from registry.teams.tokens import create_token
from tests.access.route import ANYONE, EDIT, MANAGE, MEMBERS, NOBODY, READ, SIGNED_IN, Route, form, named_endpoints


def furnish(world):
    world.invitation, _ = invite(world.owner, f"new@{world.team.slug}.example", "labeller")
    world.token, _ = create_token(world.owner, f"Token {world.marker}")


def at_member(world):
    return {"pk": world.members["labeller"].pk}


def at_invitation(world):
    return {"pk": world.invitation.pk}


def at_token(world):
    return {"pk": world.token.pk}


ROUTES = [
    form("account_login", ANYONE),
    form("account_logout", ANYONE),
    Route("account_inactive", get=ANYONE),
    form("account_change_password", SIGNED_IN),
    form("account_set_password", SIGNED_IN),
    form("enter", NOBODY, lambda world: {"secret": "unknown"}, refusals=(404, 410)),
    form("join", NOBODY, lambda world: {"secret": "unknown"}, refusals=(404, 410)),
    form("new-team", MANAGE | {"outsider"}),
    Route("team", get=MEMBERS),
    form("new-project", EDIT),
    Route("archive-project", post=EDIT, data=lambda world: {"archived": "yes"}),
    form("invite", MANAGE),
    Route("withdraw-invitation", at_invitation, post=MANAGE),
    Route("change-member", at_member, post=MANAGE, data=lambda world: {"role": "owner"}),
    form("tokens", MEMBERS),
    Route("revoke-token", at_token, post=MANAGE, refusals=(404,)),
    Route("api-teams-list", get=SIGNED_IN, post=NOBODY, refusals=(403,)),
    *named_endpoints("projects", lambda world: {"slug": world.project.slug}, MEMBERS),
    Route("api-members-list", get=READ),
    Route("api-members-detail", at_member, patch=MANAGE, delete=MANAGE, data=lambda world: {"role": "owner"}),
    Route("api-invitations-list", get=MANAGE, post=MANAGE),
    Route("api-invitations-detail", at_invitation, delete=MANAGE),
    Route("api-tokens-list", get=MEMBERS, post=MEMBERS),
    Route("api-tokens-detail", at_token, delete=MANAGE, refusals=(404,)),
]
