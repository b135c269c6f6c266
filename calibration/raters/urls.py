from django.urls import path

from calibration.raters import api, views
from labelling.sets.urls import SET

urlpatterns = [path(SET + "raters/", views.raters, name="raters")]
endpoints = {SET + "raters": api.Raters}
