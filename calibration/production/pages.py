"""What production's pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from calibration.production.window import Window
from registry.errors import Refused
from registry.judges.models import Judge, JudgeVersion
from registry.judges.views import judge_at
from registry.web.pages import PageRequest, View, asked_number


def through_window(view: Callable[..., HttpResponse]) -> View:
    """Hands the view a `Window` on the judge in its address."""

    @wraps(view)
    def opened(request: PageRequest, slug: str, **arguments: Any) -> HttpResponse:
        return view(request, Window(request.actor, judge_at(request, slug)), **arguments)

    return opened


def address(judge: Judge, name: str, *arguments: object) -> str:
    return judge.project.url(name, judge.slug, *arguments)


def asked_version(request: PageRequest, judge: Judge) -> JudgeVersion:
    return get_object_or_404(judge.versions, number=asked_number(request, "version") or judge.live)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """For a button, which has no form to show an error in."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refused(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data
