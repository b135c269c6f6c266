SENTENCES = {"webhook.added": "added a webhook at {host}", "webhook.removed": "removed the webhook at {host}"}
