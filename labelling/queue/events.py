SENTENCES = {
    "label.saved": "labelled a row of the set {name}",
    "label.adjudicated": "adjudicated a row of the set {name}",
    "labels.planned": "changed who labels the set {name} (labels: {labels}, on {overlap}% of rows, from {people})",
    "labels.asked": "asked for more blind labels in the set {name} (rows: {rows:,})",
    "task.given_up": "gave up labelling in the set {name} ({what})",
}
