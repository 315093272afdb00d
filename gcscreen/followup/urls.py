from django.urls import include, path

from gcscreen.followup.h_pylori import views as h_pylori
from gcscreen.followup.results.views import printing, telling
from gcscreen.followup.views import decisions, lists
from gcscreen.followup.views.entries import PAGES
from gcscreen.followup.views.intervals import Intervals
from gcscreen.followup.views.result import result
from gcscreen.screening.views.base import screening_paths

urlpatterns = [
    path("worklists/accept/", decisions.accept_in_bulk, name="accept_in_bulk"),
    path("worklists/results/", telling.ResultsToGive.as_view(), name="results_to_give"),
    path("worklists/results/sheets/", printing.result_sheets, name="result_sheets"),
    path("worklists/results/told/", telling.tell_together, name="tell_together"),
    path("clinics/<int:pk>/sheets/", printing.EditStationery.as_view(), name="stationery"),
    path("worklists/<slug:name>/", lists.show_worklist, name="worklist"),
    path("screenings/<int:pk>/", result, name="screening"),
    path("screenings/<int:pk>/result-sheet/", printing.result_sheet, name="result_sheet"),
    path("recall/", Intervals.as_view(), name="recall_intervals"),
    path("worklists/h-pylori/<slug:name>/", h_pylori.HpList.as_view(), name="hp_list"),
    # The diary, in `appointments`, extends the page that books.
    *screening_paths({name: page for name, page in PAGES.items() if name != "book"}),
    *screening_paths({"tell": telling.Tell}),
    *screening_paths(h_pylori.PAGES),
    path("", include("gcscreen.followup.letters.urls")),
]
