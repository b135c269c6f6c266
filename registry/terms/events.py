SENTENCES = {
    "member.term_set": "set the last day of the auditor {name} to {last_day}",
    "member.term_lifted": "let the auditor {name} stay with no last day",
    "member.term_ended": "left the team, since their last day as auditor was {last_day}",
}
