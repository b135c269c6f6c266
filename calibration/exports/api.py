from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from calibration.exports.finding import export_at
from calibration.exports.writers import FORMATS
from registry.web.api import TeamEndpoint


class Download(TeamEndpoint):
    what: str
    lookup_field = "kind"
    lookup_value_converter = "str"
    http_method_names = ["get", "options"]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The address names the format, whatever the client accepts. Errors are JSON."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[
            OpenApiParameter("kind", str, "path", enum=list(FORMATS)),
            OpenApiParameter("X-Rows", int, "header", description="How many rows the file holds.", response=True),
            OpenApiParameter("X-Rows-Withheld", int, "header", description="How many are left out.", response=True),
        ],
        responses={(200, each.content_type.split(";")[0]): OpenApiTypes.BINARY for each in FORMATS.values()},
    )
    def retrieve(self, request: Request, team: str, project: str, **address: Any) -> StreamingHttpResponse:
        return export_at(self.actor, self.project, self.what, **address).response()


class SetExport(Download):
    """A set as it stands, with its labels. Rows that are withheld from you are left out."""

    what = "set"


class SetVersionExport(Download):
    """A frozen version of a set, with its labels. Rows that are withheld from you are left out."""

    what = "set"


class VerdictsExport(Download):
    """A judge version's verdicts. Those on rows that are withheld from you are left out."""

    what = "verdicts"


class FiguresExport(Download):
    """A record's figures, one a row."""

    what = "figures"


class RecordRowsExport(Download):
    """A record's rows, with labels and verdicts. Rows that are withheld from you are left out."""

    what = "rows"
