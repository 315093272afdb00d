from django.urls import path

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import requires
from gcscreen.outreach.views import device, file, held

urlpatterns = [
    path("outreach/", device.page, name="outreach"),
    path("outreach/worker.js", device.worker, name="outreach_worker"),
    path("outreach/send/", device.send, name="outreach_send"),
    path("outreach/file/", file.upload, name="outreach_file"),
    path(
        "outreach/held/<int:pk>/",
        requires(Can.REGISTER)(held.Settle.as_view()),
        name="outreach_held",
    ),
    path("outreach/held/<int:pk>/discard/", held.discard, name="outreach_discard"),
]
