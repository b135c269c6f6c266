SENTENCES = {
    "decision.made": "decided on version {version} of the judge {name}: {decision}",
    "scope.changed": "declared that the product's scope has changed, for the {type} {name}",
    "judge.served_by": "reported that {model} answers for version {version} of the judge {name}",
    "policy.two_people": "made approvals and overrides need a second person",
    "policy.one_person": "let one person approve and override",
    "gate.sealed": "asked the gate (answers sealed: {answers:,})",
}
