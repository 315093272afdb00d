from django.urls import path

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import requires
from gcscreen.followup.h_pylori import views as h_pylori
from gcscreen.followup.views import decisions, letters, lists
from gcscreen.followup.views.entries import PAGES
from gcscreen.followup.views.intervals import Intervals
from gcscreen.followup.views.result import result
from gcscreen.screening.views.base import screening_paths

urlpatterns = [
    path("worklists/accept/", decisions.accept_in_bulk, name="accept_in_bulk"),
    path("worklists/<slug:name>/", lists.show_worklist, name="worklist"),
    path("screenings/<int:pk>/", result, name="screening"),
    path("screenings/<int:pk>/referral-letter/", letters.referral_letter, name="referral_letter"),
    path("screenings/<int:pk>/result-sheet/", letters.result_sheet, name="result_sheet"),
    path("paper-form/", letters.blank_questionnaire, name="blank_questionnaire"),
    path("recall/", requires(Can.ADMINISTER)(Intervals.as_view()), name="recall_intervals"),
    path("worklists/h-pylori/<slug:name>/", h_pylori.HpList.as_view(), name="hp_list"),
    *screening_paths(PAGES),
    *screening_paths(h_pylori.PAGES),
]
