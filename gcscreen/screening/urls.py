from django.urls import path

from gcscreen.screening.views import (
    audit,
    corrections,
    identity,
    intake,
    links,
    moves,
    questionnaires,
    queue,
    search,
    transfers,
)
from gcscreen.screening.views.base import ScreeningPage, screening_paths
from gcscreen.screening.views.calculator import with_clinics_rule
from scoring import calculator

PAGES: dict[str, type[ScreeningPage]] = {
    "screen_again": intake.ScreenAgain,
    "correct": corrections.Correct,
    "blood": corrections.EnterBlood,
    "repeat_blood": corrections.RepeatBlood,
    "consent": identity.Consent,
    "further_ids": identity.FurtherIds,
    "merge": moves.Merge,
    "link": links.Link,
    "unlink": links.Unlink,
    "move": moves.MoveScreening,
    "transfer": transfers.TransferOne,
    "erase": identity.Erase,
}

# fmt: off
urlpatterns = [
    path("calculator/", with_clinics_rule, name="calculator"),
    path("calculator/preview/", calculator.preview, name="preview"),
    path("search/", search.search, name="search"),
    path("new/", intake.Intake.as_view(), name="intake"),
    path("questionnaires/", questionnaires.start, name="start_questionnaire"),
    path("questionnaires/<int:pk>/", questionnaires.show_code, name="questionnaire_code"),
    path("questionnaires/<int:pk>/confirm/", questionnaires.Confirm.as_view(),
         name="confirm_questionnaire"),
    path("questionnaires/<int:pk>/discard/", questionnaires.Discard.as_view(),
         name="discard_questionnaire"),
    path("questionnaires/<int:pk>/restore/", questionnaires.restore, name="restore_questionnaire"),
    path("queue/", queue.Answers.as_view(), name="queue"),
    path("queue/discard/", queue.discard_ticked, name="discard_from_queue"),
    path("queue/code/", queue.show_code, name="queue_code"),
    path("ask/<slug:token>/", queue.answer, name="join_queue"),
    path("q/<slug:token>/", questionnaires.answer, name="answer_questionnaire"),
    path("patients/<int:pk>/erase/", identity.EraseUnscreened.as_view(), name="erase_unscreened"),
    path("transfers/", transfers.transfers, name="transfers"),
    path("transfers/many/", transfers.TransferMany.as_view(), name="transfer_many"),
    path("audit/", audit.clinic_audit, name="clinic_audit"),
    path("audit/patients/<int:pk>/", audit.patient_audit, name="patient_audit"),
    *screening_paths(PAGES),
]
# fmt: on
