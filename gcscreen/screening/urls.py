from django.urls import path

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import requires
from gcscreen.screening import corrections, identity_pages, intake, lab_run, questionnaires, search
from gcscreen.screening.pages import CasePage, case_paths
from scoring import calculator

PAGES: dict[str, type[CasePage]] = {
    "screen_again": intake.ScreenAgain,
    "correct": corrections.Correct,
    "blood": corrections.EnterBlood,
    "repeat_blood": corrections.RepeatBlood,
    "consent": identity_pages.Consent,
    "merge": identity_pages.Merge,
    "erase": identity_pages.Erase,
}
registering = requires(Can.REGISTER)

# fmt: off
urlpatterns = [
    path("calculator/", calculator.calculator, name="calculator"),
    path("calculator/preview/", calculator.preview, name="preview"),
    path("search/", search.search, name="search"),
    path("new/", registering(intake.Intake.as_view()), name="intake"),
    path("results/", requires(Can.ENTER_RESULTS)(lab_run.LabRun.as_view()), name="lab_run"),
    path("results/whose/", lab_run.whose_sample, name="whose_sample"),
    path("questionnaires/", questionnaires.start, name="start_questionnaire"),
    path("questionnaires/<int:pk>/", questionnaires.show_code, name="questionnaire_code"),
    path("questionnaires/<int:pk>/confirm/", registering(questionnaires.Confirm.as_view()),
         name="confirm_questionnaire"),
    path("questionnaires/<int:pk>/discard/", questionnaires.discard, name="discard_questionnaire"),
    path("q/<slug:token>/", questionnaires.answer, name="answer_questionnaire"),
    *case_paths(PAGES),
]
# fmt: on
