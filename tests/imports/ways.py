"""The two ways to import a file."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from calibration.site.guidance import upload_url
from tests.making import api_path


def post_file(client, target, data, mapping=None, **options):
    given = {"set": target.slug, "file": SimpleUploadedFile("labels", data), **options}
    given |= {"mapping": json.dumps(mapping)} if mapping else {}
    return client.post(api_path(target.project, "imports"), given, format="multipart")


def through_api(client, target, data):
    reply = post_file(client, target, data)
    assert reply.status_code in (201, 400)
    return reply.content.decode()


def through_admin(client, target, data):
    """Upload into a set or an empty project, and then accept each step as it is offered."""
    into = f"{target._meta.model_name}:{target.pk}"
    fields = {"import_file": SimpleUploadedFile("labels", data), "into": into, "format": 0}
    shown = client.post(upload_url(getattr(target, "project", target)), fields, follow=True)
    for step in ("imports/columns.html", "imports/preview.html"):
        if shown.templates[0].name == step:
            offered = {field.name: field.value() for field in shown.context["form"] if field.value() is not None}
            shown = client.post(shown.request["PATH_INFO"], offered, follow=True)
    assert shown.status_code == 200
    return shown.content.decode()
