SENTENCES = {
    "set.checked": "noted which hard cases the set {name} includes ({cases})",
}
