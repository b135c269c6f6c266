SENTENCES = {
    "bar.created": "set the bar {name}",
    "bar.revised": "saved version {version} of the bar {name}",
}
