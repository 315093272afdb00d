from django.urls import path

from gcscreen.reports import views
from gcscreen.reports.pages import PAGES

urlpatterns = [
    *(
        path(
            "dashboard/" if name == "overview" else f"dashboard/{name}/",
            views.dashboard,
            {"name": name},
            name=page.url_name,
        )
        for name, page in PAGES.items()
    ),
    path("dashboard/report/", views.whole_report, name="dashboard_report"),
    path("dashboard/report.json", views.as_json, name="dashboard_json"),
    path("dashboard/patients/", views.patients, name="dashboard_patients"),
    path("dashboard/<slug:name>/<slug:table>.csv", views.download, name="dashboard_download"),
]
