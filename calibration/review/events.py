SENTENCES = {
    "cause.given": "gave disagreements of calibration {calibration} of the judge {name} a cause (rows: {rows:,})",
    "cause.rerun": "had a row of calibration {calibration} of the judge {name} judged again",
}
