from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request

_rendered: dict[str, str | bytes] = {}
_REFUSAL = {
    "description": "400 bad input, 401 no valid token, 403 not the role, 404 no such thing or another team's.",
    "content": {
        "application/json": {
            "schema": {
                "type": "object",
                "description": "The reason is in `detail`, or in a list of messages under each field's name.",
                "properties": {"detail": {"type": "string"}},
            }
        }
    },
}


def add_refusals(result: dict[str, Any], **details: Any) -> dict[str, Any]:
    result["components"]["responses"] = {"Refusal": _REFUSAL}
    for path in result["paths"].values():
        for operation in path.values():
            operation["responses"]["4XX"] = {"$ref": "#/components/responses/Refusal"}
    return result


class Schema(SpectacularAPIView):
    """Making it takes a second and it never changes, so each process keeps it, as YAML and as JSON."""

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        renderer = request.accepted_renderer
        if renderer.format not in _rendered:
            schema = self.generator_class().get_schema(request=None, public=True)
            _rendered[renderer.format] = renderer.render(schema, renderer_context={})
        disposition = f'inline; filename="judge-registry.{renderer.format}"'
        return HttpResponse(
            _rendered[renderer.format], renderer.media_type, headers={"Content-Disposition": disposition}
        )
