from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.exposure.door import Door
from labelling.labels.models import Adjudication
from labelling.queue import adjudicating, planning, services
from labelling.queue.answers import Answer
from labelling.queue.backlog import backlogs
from labelling.queue.claiming import next_task
from labelling.queue.models import Plan, Task
from labelling.queue.openings import plan_as_read
from labelling.queue.people import labellers_in
from labelling.queue.showing import hidden_fields, pair_fields, shown_fields
from labelling.sets import reading
from labelling.sets.api import InSet
from labelling.sets.models import Entry, Set
from labelling.sets.row_api import AdjudicationSerializer, EntrySerializer, RowsSerializer
from registry.rubrics.scales import Kind
from registry.teams.roles import Can
from registry.web.api import Listed, Strict, TeamEndpoint, one_of


def _words(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class BacklogSerializer(serializers.Serializer):
    project = serializers.CharField(source="set.project.slug")
    set = serializers.CharField(source="set.slug")
    rows = serializers.IntegerField(help_text="Rows that wait for you, though others may take them first.")
    seen = serializers.IntegerField(help_text="Rows left out, since you have been shown their labels or verdicts.")
    skipped = serializers.IntegerField()
    named = serializers.BooleanField()


class ScopeSerializer(Strict):
    set = serializers.CharField(required=False, help_text="Take the next task from the set with this slug.")


class AnswerSerializer(ScopeSerializer):
    value = serializers.CharField(help_text="A place on the scale, or `unclear`. Of a pair, in the order shown.")
    note = serializers.CharField(default="", allow_blank=True, help_text="Required for a fail.")
    failed = _words(default=list, help_text="The keys of the criteria that the item fails.")
    borderline = serializers.BooleanField(default=False)


class TaskSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    set = serializers.CharField(source="set.slug")
    state = serializers.CharField(help_text=", ".join(Task.State.values))
    until = serializers.DateTimeField(allow_null=True, help_text="When others may take it over.")
    rubric_version = serializers.IntegerField(source="wording.number")
    rubric = serializers.DictField(source="wording.wording.as_dict")
    scale = _words(source="wording.scale.labels")
    content = serializers.DictField(help_text="The fields that raters see.")
    pair = serializers.ListField(help_text="On a pairwise scale, answers A and B in your own order.")
    answer = AnswerSerializer(allow_null=True, help_text="Your own label.")


class NextSerializer(serializers.Serializer):
    next = TaskSerializer(allow_null=True)


class TakeUpSerializer(Strict):
    skipped = serializers.BooleanField(default=False, help_text="The rows that you skipped.")
    seen = serializers.BooleanField(default=False, help_text="Rows that you have seen judged. Marked not blind.")


class PlanSerializer(Strict):
    labels = serializers.IntegerField(default=None, allow_null=True, help_text="Default 2, or 1 in a team of one.")
    overlap = serializers.IntegerField(default=100, help_text="The percentage of rows that get them all.")
    people = _words(default=list, help_text="Members' email addresses. Empty for anyone.")
    hidden = _words(default=None, allow_null=True, help_text="Fields that raters don't see. Null to go by name.")
    pair = _words(default=list, help_text="The fields that are answers A and B. Empty to go by name.")
    open_rows = serializers.IntegerField(read_only=True)


class AskSerializer(RowsSerializer):
    more = serializers.IntegerField(default=1)


class RulingSerializer(Strict):
    row = serializers.IntegerField(min_value=1, max_value=2**62)
    kind = serializers.CharField(default="decided", help_text=", ".join(Adjudication.Kind.values))
    value = serializers.CharField(default="", help_text="The right label, where the row is decided or corrected.")
    reason = serializers.CharField()


class Queue(mixins.ListModelMixin, TeamEndpoint):
    """The sets that wait for your labels, in all of the team's projects."""

    model = Set
    serializer_class = BacklogSerializer
    to_read = Can.LABEL
    filter_backends = []

    def rows(self) -> Any:
        return backlogs(self.actor)


class Tasks(Listed):
    """Your own tasks, newest first."""

    model = Task
    serializer_class = TaskSerializer
    lookup_value_converter = "int"
    to_read = to_write = Can.LABEL

    def rows(self) -> QuerySet:
        own = self.actor.tasks.filter(set__project=self.project).order_by("-id")
        return own.select_related("set__plan", "item", "wording")

    def prepare(self, rows: list[Any]) -> list[Any]:
        answers = services.own_answers(self.actor, rows)
        for task in rows:
            task.content, task.pair = shown_fields(task)
            task.answer = answers.get(task.pk)
        return rows

    def _scope(self, data: dict[str, Any]) -> Set | None:
        return one_of(self.project.sets.all(), "set", slug=data.pop("set")) if "set" in data else None

    def _next(self, task: Task | None) -> Response:
        return Response({"next": task and self.get_serializer(task).data})

    @extend_schema(request=ScopeSerializer, responses=NextSerializer)
    @action(detail=False, methods=["post"])
    def next(self, request: Request, **address: Any) -> Response:
        """The task that you hold, or else a new one."""
        return self._next(next_task(self.actor, self.project, self._scope(self.valid(ScopeSerializer))))

    @extend_schema(request=AnswerSerializer, responses=NextSerializer)
    @action(detail=True, methods=["post"])
    def label(self, request: Request, pk: int, **address: Any) -> Response:
        """Save or correct your label, and take the next task."""
        data = self.valid(AnswerSerializer)
        only = self._scope(data)
        return self._next(services.answer_task(self.actor, self.project, pk, Answer(**data), only))

    @extend_schema(request=ScopeSerializer, responses=NextSerializer)
    @action(detail=True, methods=["post"])
    def skip(self, request: Request, pk: int, **address: Any) -> Response:
        return self._next(services.skip_task(self.actor, self.project, pk, self._scope(self.valid(ScopeSerializer))))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="give-up")
    def give_up(self, request: Request, pk: int, **address: Any) -> Response:
        """The item is then no longer withheld from you."""
        services.give_up_task(self.actor, self.project, pk)
        return self.reply(self.get_object())


class Seats(InSet):
    model = Set
    to_write = Can.LABEL

    @extend_schema(request=TakeUpSerializer, responses={204: None})
    @action(detail=False, methods=["post"], url_path="take-up")
    def take_up(self, request: Request, **address: Any) -> Response:
        """Put rows that your queue leaves out back in it."""
        services.take_up(self.actor, self.parent(), **self.valid(TakeUpSerializer))
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(detail=False, methods=["post"], url_path="give-up")
    def give_up(self, request: Request, **address: Any) -> Response:
        """Hand back your tasks in this set, and take your name off it."""
        services.give_up_set(self.actor, self.parent())
        return Response(status=204)


class Plans(InSet):
    model = Plan
    serializer_class = PlanSerializer

    def _plan(self, target: Set) -> Response:
        plan, open_rows = plan_as_read(self.actor, target)
        return self.reply(
            {
                "labels": plan.per_row,
                "overlap": plan.overlap,
                "people": target.seats.filter(named=True).values_list("member__user__email", flat=True),
                "hidden": hidden_fields(plan),
                "pair": pair_fields(plan) if target.rubric_version.scale.kind == Kind.PAIRWISE else [],
                "open_rows": open_rows,
            }
        )

    @action(detail=False)
    def plan(self, request: Request, **address: Any) -> Response:
        """The labels that the set asks for."""
        return self._plan(self.parent())

    @plan.mapping.put
    def change_plan(self, request: Request, **address: Any) -> Response:
        target, data = self.parent(), self.valid()
        members = labellers_in(self.actor.team)
        data["people"] = [one_of(members, "people", user__email__iexact=email) for email in data["people"]]
        return self._plan(planning.plan_labelling(self.actor, target, **data).set)

    @extend_schema(request=AskSerializer)
    @action(detail=False, methods=["post"])
    def ask(self, request: Request, **address: Any) -> Response:
        """Ask anyone for more blind labels on these rows."""
        target, data = self.parent(), self.valid(AskSerializer)
        planning.ask_for_labels(self.actor, target, self.chosen(target, data["rows"]), data["more"])
        return self._plan(target)


class Disputes(mixins.ListModelMixin, InSet):
    """The rows whose labels differ, with those labels. Your later labels on them aren't blind."""

    model = Entry
    serializer_class = EntrySerializer
    to_read = Can.EDIT

    def rows(self) -> QuerySet:
        self.target = self.parent()
        self.door = Door(self.actor, self.target.rubric)
        return adjudicating.disputes(self.door, self.target).prefetch_related("item", "sample")

    def prepare(self, rows: list[Any]) -> list[Any]:
        return reading.with_labels(self.door, self.target, rows)


class Adjudications(InSet):
    model = Adjudication
    serializer_class = AdjudicationSerializer

    @extend_schema(request=RulingSerializer, responses={201: AdjudicationSerializer})
    def create(self, request: Request, **address: Any) -> Response:
        """Decide a row, set it aside, or send it back for relabelling."""
        target, data = self.parent(), self.valid(RulingSerializer)
        row = get_object_or_404(target.entries, pk=data.pop("row"))
        return self.reply(adjudicating.adjudicate(self.actor, row, **data), 201)
