SENTENCES = {
    "calibration.started": (
        "started calibration {calibration} of the judge {name}, against version {bar_version} of the bar {bar}"
    ),
    "calibration.recorded": "completed calibration {calibration} of the judge {name}",
}
