from django.urls import path

from gcscreen.research.views import downloads, fits, models

urlpatterns = [
    path("models/", models.Models.as_view(), name="models"),
    path("models/<int:pk>/file/", downloads.model, name="model_file"),
    path("models/<int:pk>/withdraw/", models.withdraw, name="withdraw_model"),
    path("models/fits/", fits.Fits.as_view(), name="fits"),
    path("models/fits/<int:pk>/", fits.fit_page, name="fit"),
    path("models/fits/<int:pk>/file/", downloads.fit_model, name="fit_model_file"),
    path("models/fits/<int:pk>/report/", downloads.fit_report, name="fit_report"),
    path("models/fits/<int:pk>/use/", fits.use_fit, name="use_fit"),
]
