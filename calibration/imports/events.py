SENTENCES = {
    "import.completed": (
        "imported a file into the set {name} (new items: {new_items:,}, labels: {labels:,}, "
        "verdicts: {verdicts:,}, superseded: {superseded:,})"
    ),
}
