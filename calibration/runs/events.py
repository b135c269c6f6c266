SENTENCES = {"run.progressed": "ran version {version} of the judge {name} (verdicts: {verdicts:,})"}
