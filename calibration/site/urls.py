"""Each subject brings its pages as `urlpatterns`, and its API as `endpoints`."""

from django.urls import include, path
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from calibration.site import views
from calibration.site.schema import Schema
from registry.subjects import parts
from registry.web import errors
from registry.web.api import PROJECT

handler400, handler404, handler500 = errors.bad_request, errors.not_found, errors.server_error

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path(PROJECT, views.project, name="project"),
    path("api/schema/", Schema.as_view(), name="schema"),
    path("api/", SpectacularSwaggerSplitView.as_view(template_name="api.html"), name="api"),
]

router = SimpleRouter(use_regex_path=False)
for subject in parts("urls"):
    urlpatterns += subject.urlpatterns
    for prefix, endpoint in subject.endpoints.items():
        router.register(prefix, endpoint, basename=f"api-{endpoint.__name__.lower()}")
urlpatterns += [path("api/v1/", include(router.urls))]  # type: ignore[list-item]
