from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request

_rendered: dict[str, str | bytes] = {}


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
