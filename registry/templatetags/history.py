from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from registry.history.models import Event
from registry.history.wording import sentence

register = template.Library()


@register.filter
def worded(event: Event) -> SafeString:
    """Its sentence, with the subject's name in bold, since a name of several words runs into the rest."""
    pieces = enumerate(sentence(event, mark="\0").split("\0"))
    return format_html_join("", "<{0}>{1}</{0}>", (("b" if place % 2 else "span", text) for place, text in pieces))
