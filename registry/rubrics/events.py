SENTENCES = {
    "rubric.created": "wrote the rubric {name}",
    "rubric.revised": "saved version {version} of the rubric {name}",
}
