"""A signed-in request that inserts one row."""

from uuid import uuid4

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import path

from calibration.site import urls
from registry.teams.models import Team


@login_required
def floor(request: HttpRequest) -> HttpResponse:
    Team.objects.create(name=request.POST["value"], slug=uuid4().hex)
    return HttpResponse("ok")


urlpatterns = [path("floor/", floor), *urls.urlpatterns]
