import json
from typing import Any

import orjson
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.imports import services
from calibration.imports.choices import Choices
from calibration.imports.models import Import
from labelling.items.splits import Split
from labelling.labels.models import Blind
from labelling.sets.models import Sampling
from labelling.tables.report import Problem
from registry.errors import Refused
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.jobs.services import wait_for
from registry.teams.roles import Can
from registry.web.api import Listed, Strict, one_of


def _column(**options: Any) -> serializers.CharField:
    return serializers.CharField(**{"required": False, "allow_blank": True, "max_length": 1000, **options})


def _columns() -> serializers.ListField:
    return serializers.ListField(child=_column(allow_blank=False), required=False, max_length=1000)


class RaterColumnsSerializer(Strict):
    name = serializers.CharField(help_text="A person's name. A model's answers are never labels.")
    label = _column(required=True)  # type: ignore[assignment]
    note = _column()


class JudgeColumnsSerializer(Strict):
    name = serializers.CharField(help_text="Verdicts go to its newest version. An unknown name registers a judge.")
    verdict = _column()
    score = _column()
    threshold = serializers.FloatField(required=False, allow_null=True)
    reasoning = _column()
    confidence = _column()
    swapped = _column()


class MappingSerializer(Strict):
    def get_fields(self) -> dict[str, serializers.Field]:
        # A serializer's own attribute is called `fields`, so these can't be declared on the class.
        return {
            **{name: _column() for name in ("id", "reference", "reference_note", "group", "split")},
            **{name: _columns() for name in ("fields", "slices", "ranks")},
            "raters": RaterColumnsSerializer(many=True, required=False),
            "judges": JudgeColumnsSerializer(many=True, required=False),
            "words": serializers.DictField(child=serializers.CharField(), required=False),
        }


class ImportRequestSerializer(Strict):
    set = serializers.CharField(help_text="The set's slug.")
    file = serializers.FileField(required=False, help_text="In a multipart request. Give this or `rows`.")
    rows = serializers.ListField(child=serializers.DictField(), required=False, help_text="In a JSON request.")
    mapping = MappingSerializer(required=False, help_text="Guessed if left out. In a multipart request, as JSON text.")
    sheet = serializers.CharField(default="", allow_blank=True)
    blind = serializers.ChoiceField(Blind.choices, default=Blind.UNKNOWN.value)
    sampled = serializers.ChoiceField(Sampling.choices, default=Sampling.UNKNOWN.value)
    split = serializers.ChoiceField(Split.choices, default="", help_text="For rows that name none.")
    dry_run = serializers.BooleanField(default=False, help_text="Stop at the preview.")
    supersede = serializers.BooleanField(default=False, help_text="Accept changes to stored text, labels and verdicts.")


class ConfirmSerializer(Strict):
    supersede = serializers.BooleanField(default=False)


class ImportSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    file_name = serializers.CharField()
    created = serializers.DateTimeField()
    step = serializers.ChoiceField(Import.Step.choices)
    mapping = serializers.DictField(source="stored_choices.mapping", allow_null=True)
    preview = serializers.DictField(
        help_text="Counts, what would be superseded, problems by row and column, and a `remark` on a guess."
    )
    job = JobSerializer()


_REPLIES = dict.fromkeys([200, 201, 202], ImportSerializer)


class Imports(Listed):
    """Your own imports. One is made whole or not at all."""

    model = Import
    serializer_class = ImportSerializer
    parser_classes = [JSONParser, MultiPartParser]
    lookup_value_converter = "int"
    to_read = Can.EDIT

    def rows(self) -> QuerySet:
        return self.project.imports.filter(actor=self.actor).select_related("job").order_by("-id")

    @extend_schema(parameters=[WAIT])
    def retrieve(self, request: Request, *args: Any, **address: Any) -> Response:
        wait_for(self.get_object().job, patience(request))
        return self.reply(self.get_object())

    @extend_schema(request=ImportRequestSerializer, parameters=[WAIT], responses=_REPLIES)
    def create(self, request: Request, **address: Any) -> Response:
        """201: imported. 200: a dry run's preview. 202: still at work. 400: refused, with the preview if it has one."""
        given, seconds = ImportRequestSerializer(data=_as_json(request.data)), patience(request)
        given.is_valid(raise_exception=True)
        data = given.validated_data
        target = one_of(self.project.sets.all(), "set", slug=data.pop("set"))
        file, rows = data.pop("file", None), data.pop("rows", None)
        if (file is None) == (rows is None):
            raise Refused("Give either a file or rows.", "file")
        name, parts = (file.name, file.chunks(services.PART_SIZE)) if file else ("rows.json", [_encoded(rows)])
        into = services.Destination(self.project, target.rubric, target)
        return self._outcome(services.begin_import(self.actor, into, name, parts, Choices.from_dict(data)), seconds)

    @extend_schema(request=ConfirmSerializer, parameters=[WAIT], responses=_REPLIES)
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, **address: Any) -> Response:
        """Carry out an import that stopped at its preview."""
        upload, seconds = self.get_object(), patience(request)
        services.confirm_import(self.actor, upload, **self.valid(ConfirmSerializer))
        return self._outcome(upload, seconds)

    def destroy(self, request: Request, **address: Any) -> Response:
        """Cancel an unfinished import, and drop its file."""
        services.cancel_import(self.actor, self.get_object())
        return Response(status=204)

    def _outcome(self, upload: Import, seconds: int) -> Response:
        try:
            working = still_open(upload.job, seconds)
        except Refused:
            services.cancel_import(self.actor, upload)
            raise
        upload = self.rows().get(pk=upload.pk)
        if working or upload.step == Import.Step.DONE:
            return self.reply(upload, 202 if working else 201)
        reply, preview = self.reply(upload), upload.preview
        if preview["problem_count"]:
            services.cancel_import(self.actor, upload)
            detail = f"{Problem(**preview['problems'][0])} Problems in all: {preview['problem_count']:,}."
            return Response({**reply.data, "step": upload.step, "detail": detail}, 400)
        if upload.choices.dry_run:
            return reply
        detail = "The file changes what is stored: see `preview.changed`. Confirm with `supersede` to accept that."
        return Response({**reply.data, "detail": detail}, 400)


def _as_json(data: Any) -> Any:
    if not hasattr(data, "getlist"):
        return data
    parts = data.dict()
    try:
        return parts | ({"mapping": orjson.loads(parts["mapping"])} if "mapping" in parts else {})
    except orjson.JSONDecodeError as error:
        raise Refused(f"The mapping is not JSON text: {error}", "mapping") from error


def _encoded(rows: Any) -> bytes:
    # The standard library also writes what orjson refuses, such as half a surrogate pair, for the reader to deal with.
    return json.dumps(rows).encode()
