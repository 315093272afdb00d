from django.urls import path

from gcscreen.clinics.views import clinics, features, regions, targets

urlpatterns = [
    path("choose-clinic/", clinics.choose_clinic, name="choose_clinic"),
    path("clinics/", clinics.clinic_list, name="clinics"),
    path("clinics/new/", clinics.NewClinic.as_view(), name="new_clinic"),
    path("clinics/<int:pk>/", clinics.EditClinic.as_view(), name="edit_clinic"),
    path("clinics/<int:pk>/rule/", clinics.choose_rule, name="choose_rule"),
    path("clinics/<int:pk>/features/", features.features, name="clinic_features"),
    path("clinics/regions/", regions.NewRegion.as_view(), name="regions"),
    path("clinics/regions/<int:pk>/", regions.EditRegion.as_view(), name="edit_region"),
    path("clinics/targets/", targets.Targets.as_view(), name="targets"),
]
