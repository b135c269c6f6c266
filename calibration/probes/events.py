SENTENCES = {
    "probe.started": "started probe {probe}, for {fault}, on calibration {calibration} of the judge {name}",
    "probe.answered": "returned the verdicts for probe {probe} on calibration {calibration} of the judge {name}",
    "probe.recorded": "completed probe {probe}, for {fault}, on calibration {calibration} of the judge {name}",
}
