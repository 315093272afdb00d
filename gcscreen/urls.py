from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from gcscreen.home import home

handler500 = "gcscreen.operations.views.server_error"

urlpatterns = [
    path("", home, name="home"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("", include("gcscreen.accounts.urls")),
    path("", include("gcscreen.clinics.urls")),
    path("", include("gcscreen.jobs.urls")),
    path("", include("gcscreen.operations.urls")),
    path("", include("gcscreen.screening.urls")),
    path("", include("gcscreen.register.urls")),
    path("", include("gcscreen.laboratory.urls")),
    path("", include("gcscreen.followup.urls")),
    path("", include("gcscreen.appointments.urls")),
    path("", include("gcscreen.messaging.urls")),
    path("", include("gcscreen.outreach.urls")),
    path("", include("gcscreen.exchange.urls")),
    path("", include("gcscreen.reports.urls")),
    path("", include("gcscreen.research.urls")),
    path("", include("gcscreen.api.urls")),
]
