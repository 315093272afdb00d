from django.urls import path

from gcscreen.reports.presenters.dashboards import PAGES
from gcscreen.reports.returns import views as returns
from gcscreen.reports.views import dashboards, endoscopy, patients, quarters

urlpatterns = [
    *(
        path(
            "dashboard/" if name == "overview" else f"dashboard/{name}/",
            dashboards.dashboard,
            {"name": name},
            name=page.url_name,
        )
        for name, page in PAGES.items()
    ),
    path("dashboard/report/", dashboards.printable, name="dashboard_report"),
    path("dashboard/report.json", dashboards.as_json, name="dashboard_json"),
    path("dashboard/patients/", patients.Patients.as_view(), name="dashboard_patients"),
    path("dashboard/returns/", returns.page, name="returns"),
    path("dashboard/returns/return.xlsx", returns.download, name="return_workbook"),
    path("dashboard/returns/submit/", returns.Submit.as_view(), name="submit_return"),
    path("dashboard/returns/<int:pk>/", returns.submitted_return, name="submitted_return"),
    path("dashboard/returns/<int:pk>.xlsx", returns.submitted_workbook, name="submitted_workbook"),
    path("dashboard/quarters/", quarters.page, name="quarters"),
    path("dashboard/quarters.csv", quarters.as_csv, name="quarters_csv"),
    path("dashboard/endoscopy/", endoscopy.page, name="endoscopy_quality"),
    path("dashboard/endoscopy/<slug:table>.csv", endoscopy.download, name="endoscopy_download"),
    path("dashboard/<slug:name>/<slug:table>.csv", dashboards.download, name="dashboard_download"),
]
