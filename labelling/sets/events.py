SENTENCES = {
    "set.created": "created the set {name}",
    "set.frozen": "froze version {version} of the set {name} (rows: {rows:,})",
    "set.revealed": "revealed the {split} rows of the set {name} (rows: {rows:,})",
    "set.moved": "moved rows of the set {name} to the {split} split (rows: {rows:,})",
    "set.drawn": "drew {share}% of the set {name} into the {split} split, with the seed {seed} (rows: {rows:,})",
    "item.added": "added a row to the set {name}",
    "item.corrected": "corrected a row of the set {name}",
    "set.relabelled": "started labelling the set {name} afresh, under version {version} of its rubric",
    "labels.carried_over": "carried the labels over to version {version} of the rubric {name}: it means the same",
}
