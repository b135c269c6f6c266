SENTENCES = {
    "set.created": "created the set {name}",
    "set.frozen": "froze version {version} of the set {name} (rows: {rows:,})",
    "set.revealed": "revealed the {split} rows of the set {name} (rows: {rows:,})",
    "set.relabelled": "started labelling the set {name} afresh, under version {version} of its rubric",
    "labels.carried_over": "carried the labels over to version {version} of the rubric {name}: it means the same",
}
