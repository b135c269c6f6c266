from django.urls import path

from registry.connections import api, views
from registry.web.api import PROJECT, TEAM

CONNECTION = PROJECT + "connections/<str:slug>/"

urlpatterns = [
    path(PROJECT + "connections/", views.connections, name="connections"),
    path(PROJECT + "new-connection/", views.new_connection, name="new-connection"),
    path(CONNECTION + "edit/", views.edit_connection, name="edit-connection"),
]

endpoints = {TEAM + "connections": api.Connections}
