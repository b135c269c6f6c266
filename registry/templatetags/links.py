"""Addresses inside the current team and project."""

from django import template
from django.template import Context
from django.urls import reverse

register = template.Library()


@register.simple_tag(takes_context=True)
def in_project(context: Context, name: str, *arguments: object) -> str:
    return context["project"].url(name, *arguments)


@register.simple_tag(takes_context=True)
def in_team(context: Context, name: str, *arguments: object) -> str:
    return reverse(name, args=[context["team"].slug, *arguments])
