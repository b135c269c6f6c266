"""Events as sentences. They are worded when shown, so the words can improve and the hashes stay."""

from registry.history.models import Event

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
    "rubric.created": "wrote the rubric {name}",
    "rubric.revised": "saved version {version} of the rubric {name}",
    "judge.created": "registered the judge {name}",
    "judge.revised": "saved version {version} of the judge {name}",
    "judge.made_live": "marked version {version} of the judge {name} as the one in use",
    "set.created": "created the set {name}",
    "set.frozen": "froze version {version} of the set {name} (rows: {rows:,})",
    "set.revealed": "revealed the {split} rows of the set {name} (rows: {rows:,})",
    "set.relabelled": "started labelling the set {name} afresh, under version {version} of its rubric",
    "labels.carried_over": (
        "carried the labels over to version {version} of the rubric {name}, as its meaning is unchanged"
    ),
    "exposure.recorded": "was shown {shown} under the rubric {name} (rows: {rows:,})",
    "import.completed": (
        "imported a file into the set {name} (new items: {new_items:,}, labels: {labels:,}, "
        "verdicts: {verdicts:,}, superseded: {superseded:,})"
    ),
    "bar.created": "set the bar {name}",
    "bar.revised": "saved version {version} of the bar {name}",
    "calibration.started": (
        "started calibration {calibration} of the judge {name}, against version {bar_version} of the bar {bar}"
    ),
    "calibration.recorded": "completed calibration {calibration} of the judge {name}",
}

TOPICS = sorted({kind.split(".")[0] for kind in SENTENCES})


def sentence(event: Event) -> str:
    entry = event.entry
    what = SENTENCES[event.kind].format(name=entry["name"], type=event.subject.split(":")[0], **entry["details"])
    return f"{entry['actor']['name']} {what}."
