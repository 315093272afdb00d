from django.urls import path

from gcscreen.messaging.views import history, outbox
from gcscreen.messaging.views.settings import SetUpTexts

urlpatterns = [
    path("texts/", outbox.DueTexts.as_view(), name="outbox"),
    path("texts/<int:pk>/file/", outbox.start_download, name="start_download"),
    path("texts/<int:pk>/file/<uuid:token>/", outbox.finish_download, name="finish_download"),
    path("texts/<int:pk>/set-up/", SetUpTexts.as_view(), name="text_settings"),
    path("texts/history/", history.History.as_view(), name="text_history"),
    path("texts/not-sent/", history.Failures.as_view(), name="failed_texts"),
    path("texts/not-sent/again/", history.send_again, name="send_texts_again"),
    path("texts/not-sent/confirm/", history.confirm, name="confirm_texts"),
    path("texts/not-sent/leave/", history.leave, name="leave_texts"),
]
