from django.urls import path

from labelling.health import api, views
from labelling.sets.urls import SET

urlpatterns = [
    path(SET + "health/", views.health, name="set-health"),
    path(SET + "health/hard-cases/", views.tick_cases, name="hard-cases"),
    path(SET + "health/duplicates/", views.find_duplicates, name="near-duplicates"),
]
endpoints = {SET + "health": api.Health}
