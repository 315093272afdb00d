from django.urls import path

from gcscreen.exchange.exports import views as downloads
from gcscreen.exchange.imports import views
from gcscreen.exchange.register import views as register
from gcscreen.exchange.unmatched import views as unmatched

urlpatterns = [
    path("register/lists/", register.Lists.as_view(), name="register_lists"),
    path("register/lists/for/<int:pk>/", register.Lists.as_view(), name="register_set_up"),
    path("register/lists/<int:pk>/remove/", register.Remove.as_view(), name="remove_list"),
    path("register/uploads/<int:pk>/", register.preview, name="register_upload"),
    path("imports/", views.Imports.as_view(), name="imports"),
    path("imports/template/", downloads.template, name="import_template"),
    path("imports/<int:pk>/", views.detail, name="import"),
    path("imports/<int:pk>/act/", views.act, name="import_act"),
    path("imports/<int:pk>/refused/", downloads.refused_rows, name="import_refused"),
    path("unmatched/", unmatched.Unmatched.as_view(), name="waiting"),
    path("unmatched/<int:pk>/restore/", unmatched.restore, name="restore_waiting_row"),
    path("unmatched/<int:pk>/", unmatched.waiting_row, name="waiting_row"),
    path("export/", downloads.export, name="export"),
    path("export/dictionary/", downloads.data_dictionary, name="data_dictionary"),
]
