from django.urls import path

from gcscreen.exchange.views import downloads, imports, waiting

urlpatterns = [
    path("imports/", imports.Imports.as_view(), name="imports"),
    path("imports/template/", downloads.template, name="import_template"),
    path("imports/<int:pk>/", imports.detail, name="import"),
    path("imports/<int:pk>/act/", imports.act, name="import_act"),
    path("imports/<int:pk>/refused/", downloads.refused_rows, name="import_refused"),
    path("unmatched/", waiting.waiting_list, name="waiting"),
    path("unmatched/<int:pk>/", waiting.waiting_row, name="waiting_row"),
    path("export/", downloads.export, name="export"),
    path("export/dictionary/", downloads.data_dictionary, name="data_dictionary"),
]
