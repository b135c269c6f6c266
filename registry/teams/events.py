SENTENCES = {
    "team.created": "started the team {name}",
    "project.created": "created the project {name}",
    "archive.entered": "archived the {type} {name}",
    "archive.left": "brought the {type} {name} back from the archive",
    "member.invited": "invited {email} as {role}",
    "member.uninvited": "withdrew the invitation for {email}",
    "member.joined": "joined as {role}",
    "member.role_changed": "changed the role of {name} from {before} to {role}",
    "member.removed": "removed {name} from the team",
    "token.created": "made the token “{token}” ({prefix}…), which acts as {role}",
    "token.revoked": "revoked the token “{token}” ({prefix}…)",
}
