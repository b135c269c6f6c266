from django.urls import path

from registry.terms import api, views
from registry.web.api import TEAM

urlpatterns = [path(TEAM + "members/<int:pk>/term/", views.term, name="term")]

endpoints = {TEAM + "auditors": api.Auditors}
