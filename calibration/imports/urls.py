from django.urls import path

from calibration.imports import api
from calibration.imports.admin import site
from registry.web.api import PROJECT

urlpatterns = [path("admin/", site.urls)]

endpoints = {PROJECT + "imports": api.Imports}
