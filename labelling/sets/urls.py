from django.urls import path

from labelling.sets import api, row_api, row_views, views
from registry.teams.views import archive
from registry.web.api import PROJECT

SET = PROJECT + "sets/<str:slug>/"

urlpatterns = [
    path(PROJECT + "sets/", views.sets, name="sets"),
    path(PROJECT + "new-set/", views.new_set, name="new-set"),
    path(SET, views.set_page, name="set"),
    path(SET + "rows/", views.entries, name="entries"),
    path(SET + "rows/<int:pk>/", views.entry, name="entry"),
    path(SET + "new-row/", row_views.add_item, name="new-row"),
    path(SET + "rows/<int:pk>/correct/", row_views.correct_item, name="correct-row"),
    path(SET + "move/", row_views.move, name="move-rows"),
    path(SET + "draw/", row_views.draw, name="draw-split"),
    path(SET + "compare/", row_views.compare, name="compare-set-versions"),
    path(SET + "freeze/", views.freeze, name="freeze"),
    path(SET + "reveal/", views.reveal, name="reveal"),
    path(SET + "carry-over/", views.carry_over, name="carry-over"),
    path(SET + "relabel/", views.relabel, name="relabel"),
    path(SET + "archive/", archive, {"collection": "sets"}, name="archive-set"),
]

endpoints = {
    PROJECT + "sets": api.Sets,
    SET + "rows": row_api.Entries,
    SET + "versions": api.SetVersions,
    SET + "versions/<int:number>/rows": row_api.FrozenRows,
    SET + "versions/<int:number>/since/<int:older>": row_api.ChangedRows,
}
