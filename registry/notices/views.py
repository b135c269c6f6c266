from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from registry.notices import services
from registry.teams.roles import Can
from registry.web.forms import PageForm
from registry.web.pages import PageRequest, button, form_page, go_back, page, paginate, posted


class WebhookForm(PageForm):
    url = forms.CharField(label="URL", max_length=services.LONGEST_URL, help_text="It gets each notice as signed JSON.")


@page(Can.MANAGE)
def notices(request: PageRequest) -> HttpResponse:
    def show_secret(url: str) -> HttpResponse:
        _, secret = services.add_webhook(request.actor, url)
        context = {"title": "The webhook is added", "secret": secret, "advice": "This secret signs its messages."}
        return render(request, "teams/secret.html", context | {"back": "notices"})

    return form_page(
        request,
        WebhookForm(posted(request)),
        show_secret,
        "notices/notices.html",
        page=paginate(request, request.actor.notices.select_related("project").order_by("-id")),
        webhooks=request.actor.team.webhooks.order_by("id"),
    )


@button(Can.MANAGE)
def mark_read(request: PageRequest) -> HttpResponse:
    request.actor.notices.update(read=True)
    return go_back(request)


@button(Can.MANAGE)
def remove_webhook(request: PageRequest, pk: int) -> HttpResponse:
    services.remove_webhook(request.actor, get_object_or_404(request.actor.team.webhooks, pk=pk))
    return redirect("notices", request.actor.team.slug)
