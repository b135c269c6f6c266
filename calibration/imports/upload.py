"""The upload step, in the parts that django-import-export asks for: a format, a form and a resource."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from import_export.formats.base_formats import Format
from import_export.forms import ImportForm
from import_export.resources import ModelResource
from import_export.results import Result

from calibration.imports.models import Import
from calibration.imports.services import PART_SIZE, Destination, begin_import, make_room
from labelling.sets.models import Set
from labelling.tables.limits import MOST_BYTES
from registry.errors import Refused
from registry.judges.models import Judge
from registry.rubrics.models import Rubric
from registry.teams.models import Membership, Project
from registry.web.forms import ObjectChoice, PageForm


class AnyTable(Format):
    """The table reader recognises a file by its content, in a worker, so the bytes pass through."""

    def get_title(self) -> str:
        return "CSV, TSV, XLSX, JSON or JSON Lines"

    def can_import(self) -> bool:
        return True

    def create_dataset(self, in_stream: bytes) -> bytes:
        return in_stream


def destinations(projects: list[Project], judge: Judge | None) -> dict[str, tuple[Destination, str]]:
    def words(project: Project, what: str) -> str:
        return f"{project.team} / {project}: {what}" if len(projects) > 1 else what[0].upper() + what[1:]

    by_id = {project.pk: project for project in projects}
    rubrics = Rubric.objects.filter(project__in=projects, archived=False)
    rubrics = rubrics.filter(pk=judge.rubric_id) if judge else rubrics
    found = {}
    for each in Set.objects.filter(rubric__in=rubrics, archived=False).select_related("rubric"):
        project = by_id[each.project_id]
        found[f"set:{each.pk}"] = Destination(project, each.rubric, each, judge), words(project, f"the set {each}")
    for rubric in rubrics:
        project = by_id[rubric.project_id]
        what = words(project, f"a new set under the rubric {rubric}")
        found[f"rubric:{rubric.pk}"] = Destination(project, rubric, None, judge), what
    for project in [] if judge else projects:
        found[f"project:{project.pk}"] = Destination(project), words(project, "a new set, under a new rubric")
    return found


class UploadForm(ImportForm, PageForm):
    field_order = ["import_file"]

    def __init__(self, *args: Any, actors: list[Membership], into: dict[str, Any], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.actors = {actor.team_id: actor for actor in actors}
        self.fields["format"].widget = forms.HiddenInput()
        self.fields["import_file"] = forms.FileField(
            label="File",
            help_text=f"{AnyTable().get_title()}, up to {MOST_BYTES >> 20} MB, with one row for each item.",
        )
        self.fields["into"] = ObjectChoice(into, label="Import it into")

    def clean_import_file(self) -> UploadedFile:
        file = self.cleaned_data["import_file"]
        # The admin joins chunks with `+=`, which would take quadratic time on many.
        file.DEFAULT_CHUNK_SIZE = file.size
        return file

    def clean(self) -> dict[str, Any]:
        if into := self.cleaned_data.get("into"):
            self.actor = self.actors[into.project.team_id]
            try:
                make_room(self.actor)
            except Refused as refusal:
                raise forms.ValidationError(str(refusal)) from refusal
        return self.cleaned_data


class TableResource(ModelResource):
    """Hands the whole file to the import service, where the library would save it row by row."""

    class Meta:
        model = Import
        fields = ["file_name"]

    def import_data(self, dataset: bytes, *, form: UploadForm, file_name: str, **options: Any) -> Result:
        parts = (dataset[start : start + PART_SIZE] for start in range(0, len(dataset), PART_SIZE))
        result = Result()
        result.upload = begin_import(form.actor, form.cleaned_data["into"], file_name, parts)
        return result
