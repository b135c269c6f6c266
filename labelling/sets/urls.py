from django.urls import path

from labelling.sets import api, views
from registry.teams.views import archive
from registry.web.api import PROJECT

SET = PROJECT + "sets/<str:slug>/"

urlpatterns = [
    path(PROJECT + "sets/", views.sets, name="sets"),
    path(PROJECT + "new-set/", views.new_set, name="new-set"),
    path(SET, views.set_page, name="set"),
    path(SET + "rows/", views.entries, name="entries"),
    path(SET + "rows/<int:pk>/", views.entry, name="entry"),
    path(SET + "freeze/", views.freeze, name="freeze"),
    path(SET + "reveal/", views.reveal, name="reveal"),
    path(SET + "carry-over/", views.carry_over, name="carry-over"),
    path(SET + "relabel/", views.relabel, name="relabel"),
    path(SET + "archive/", archive, {"collection": "sets"}, name="archive-set"),
]

endpoints = {
    PROJECT + "sets": api.Sets,
    SET + "rows": api.Entries,
    SET + "versions": api.SetVersions,
    SET + "versions/<int:number>/rows": api.FrozenRows,
}
