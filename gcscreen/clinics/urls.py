from django.urls import path

from gcscreen.clinics import choosing, managing

urlpatterns = [
    path("choose-clinic/", choosing.choose_clinic, name="choose_clinic"),
    path("clinics/", managing.clinic_list, name="clinics"),
    path("clinics/new/", managing.NewClinic.as_view(), name="new_clinic"),
    path("clinics/<int:pk>/", managing.EditClinic.as_view(), name="edit_clinic"),
]
