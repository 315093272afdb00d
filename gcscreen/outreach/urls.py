from django.urls import path

from gcscreen.outreach.views import device, file, grid, held, paper

urlpatterns = [
    path("outreach/", device.page, name="outreach"),
    path("outreach/worker.js", device.worker, name="outreach_worker"),
    path("outreach/send/", device.send, name="outreach_send"),
    path("outreach/file/", file.upload, name="outreach_file"),
    path("outreach/held/<int:pk>/", held.Settle.as_view(), name="outreach_held"),
    path("outreach/held/<int:pk>/discard/", held.discard, name="outreach_discard"),
    path("outreach/held/<int:pk>/symptoms/", held.add_symptoms, name="outreach_symptoms"),
    path("paper-form/", paper.blank_form, name="blank_questionnaire"),
    path("paper-forms/", paper.localities, name="paper_forms"),
    path("paper-forms/print/", paper.named_forms, name="print_paper_forms"),
    path("paper-forms/grid/", grid.Grid.as_view(), name="paper_grid"),
    path("paper-forms/whose/", grid.whose_form, name="whose_paper_form"),
    path(
        "clinics/<int:pk>/paper-questions/", paper.ChooseQuestions.as_view(), name="paper_questions"
    ),
]
