SENTENCES = {
    "production.configured": "changed the production settings of the judge {name}",
    "production.picked": "added unfamiliar production rows to the set {name} (rows: {rows:,})",
    "production.erased": "erased a text that the judge {name} had judged in production (rows: {rows:,})",
    "flag.accepted": "accepted flags into the set {name} (flags: {count:,})",
    "flag.merged": "merged flags on the judge {name} into flag {into} (flags: {count:,})",
    "flag.dismissed": "dismissed flags on the judge {name} (flags: {count:,})",
    "sample.drawn": "drew audit {audit} of the judge {name}: {rows:,} of {population:,} rows, with the seed {seed}",
    "sample.released": "sent audit {audit} to be labelled, as the set {name}",
}
