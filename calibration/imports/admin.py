"""The admin site. It admits maintainers by membership, and holds nothing but imports."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from import_export.admin import ImportMixin

from calibration.imports import views
from calibration.imports.models import Import
from calibration.imports.upload import AnyTable, TableResource, UploadForm, destinations
from registry.teams.access import actor_in, memberships_of, project_of, require
from registry.teams.models import Membership, Project
from registry.teams.roles import Can


def _editing(request: Any) -> list[Membership]:
    return [actor for actor in memberships_of(request.user) if actor.can(Can.EDIT)]


class ImportSite(admin.AdminSite):
    enable_nav_sidebar = False

    def has_permission(self, request: Any) -> bool:
        # Anyone signed in gets as far as the view, which tells an outsider (404) from a member (403).
        return request.user.is_authenticated

    def login(self, request: Any, extra_context: Any = None) -> HttpResponse:
        return redirect_to_login(request.GET.get("next", "/admin/"))

    def each_context(self, request: Any) -> dict[str, Any]:
        return {}

    def index(self, request: Any, extra_context: Any = None) -> Any:
        if not _editing(request):
            raise PermissionDenied("Importing takes the role of maintainer or owner in a team.")
        return views.imports(request)

    def get_urls(self) -> list[Any]:
        return [
            path("", self.admin_view(self.index), name="index"),
            path("login/", self.login, name="login"),
            path("logout/", lambda request: redirect("account_logout"), name="logout"),
            *self.get_model_admin(Import).get_urls(),
        ]


site = ImportSite()


@admin.register(Import, site=site)
class ImportAdmin(ImportMixin, admin.ModelAdmin):
    resource_classes = [TableResource]
    import_formats = [AnyTable]
    import_form_class = UploadForm
    import_template_name = "imports/upload.html"
    # The library would preview inside the request. Ours comes from a job, after the columns are confirmed.
    skip_import_confirm = True

    def get_urls(self) -> list[URLPattern]:
        routes: list[tuple[str, Any, str]] = [
            ("import/", self.import_action, "upload"),
            ("imports/<int:pk>/", views.current_step, "import"),
            ("imports/<int:pk>/columns/", views.columns, "import-columns"),
            ("imports/<int:pk>/cancel/", views.cancel, "import-cancel"),
        ]
        return [path(route, self.admin_site.admin_view(view), name=name) for route, view, name in routes]

    def has_import_permission(self, request: Any) -> bool:
        if address := request.GET.get("project"):
            team, _, project = address.partition("/")
            request.actor = actor_in(memberships_of(request.user), team)
            request.project = project_of(request.actor, project)
            require(request.actor, Can.EDIT)
        return bool(_editing(request))

    def get_import_form_kwargs(self, request: Any) -> dict[str, Any]:
        actors, project, asked = _editing(request), getattr(request, "project", None), request.GET
        if project is None:
            if asked.keys() & {"set", "judge"}:
                raise Http404
            projects = Project.objects.filter(team__in=[actor.team for actor in actors], archived=False)
            scoped: dict[str, Any] = {"into": destinations(list(projects.select_related("team")), None)}
        else:
            judge = get_object_or_404(project.judges, slug=asked["judge"]) if "judge" in asked else None
            target = get_object_or_404(project.sets, slug=asked["set"]) if "set" in asked else None
            chosen = f"set:{target.pk}" if target else None if judge else f"project:{project.pk}"
            scoped = {"into": destinations([project], judge), "initial": {"into": chosen}}
        return super().get_import_form_kwargs(request) | scoped | {"actors": actors}

    def get_import_data_kwargs(self, **kwargs: Any) -> dict[str, Any]:
        return kwargs

    def process_result(self, result: Any, request: Any) -> HttpResponse:
        return redirect(result.upload)
