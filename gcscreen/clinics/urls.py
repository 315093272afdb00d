from django.urls import path

from gcscreen.clinics import choosing

urlpatterns = [
    path("choose-clinic/", choosing.choose_clinic, name="choose_clinic"),
]
