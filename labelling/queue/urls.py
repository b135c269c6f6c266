from django.urls import path

from labelling.queue import api, set_views, views
from labelling.sets.urls import SET
from registry.web.api import PROJECT, TEAM

urlpatterns = [
    path("queue/", views.queue, name="queue"),
    path(TEAM + "queue/", views.queue_among_tabs, name="team-queue"),
    path(PROJECT + "queue/", views.queue_among_tabs, name="project-queue"),
    path(PROJECT + "label/", views.label, name="label"),
    path(SET + "take-up/", views.take_up, name="take-up"),
    path(SET + "give-up/", views.give_up, name="give-up"),
    path(SET + "plan/", set_views.plan, name="plan"),
    path(SET + "disputes/", set_views.next_dispute, name="disputes"),
    path(SET + "rows/<int:pk>/adjudicate/", set_views.adjudicate, name="adjudicate"),
    path(SET + "rows/<int:pk>/ask/", set_views.ask, name="ask-for-label"),
]
endpoints = {
    TEAM + "queue": api.Queue,
    PROJECT + "tasks": api.Tasks,
    SET + "my-tasks": api.Seats,
    SET + "labelling": api.Plans,
    SET + "disputes": api.Disputes,
    SET + "adjudications": api.Adjudications,
}
