SENTENCES = {
    "judge.created": "registered the judge {name}",
    "judge.revised": "saved version {version} of the judge {name}",
    "judge.connected": "pointed the judge {name} at the connection {connection}",
    "judge.made_live": "marked version {version} of the judge {name} as the one in use",
}
