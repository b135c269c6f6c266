SENTENCES = {
    "item.erased": "erased the text of item {item} in the project {name}, and what quoted it (texts: {texts:,})",
    "exposure.recorded:team": "exported {shown}",
}
