SENTENCES = {
    "exposure.recorded": "was shown {shown} under the rubric {name} (rows: {rows:,})",
}
