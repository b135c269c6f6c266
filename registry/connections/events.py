SENTENCES = {
    "connection.created": "added the connection {name}, to {provider}",
    "connection.changed": "changed the connection {name} ({changed})",
}
