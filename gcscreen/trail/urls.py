from django.urls import path

from gcscreen.trail import views

urlpatterns = [
    path("audit/", views.clinic_audit, name="clinic_audit"),
    path("audit/patients/<int:pk>/", views.patient_audit, name="patient_audit"),
]
