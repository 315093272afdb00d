from django.urls import path

from gcscreen.laboratory.grid import views as grid
from gcscreen.laboratory.tubes import lists, printing, views
from gcscreen.screening.views.base import screening_paths

urlpatterns = [
    path("results/", grid.LabRun.as_view(), name="lab_run"),
    path("results/whose/", grid.whose_sample, name="whose_sample"),
    path("tubes/", lists.Tubes.as_view(), name="tubes"),
    path("tubes/scan/", views.ScanTubes.as_view(), name="scan_tubes"),
    path("tubes/send/", views.SendTubes.as_view(), name="send_tubes"),
    path("tubes/receive/", views.ReceiveTubes.as_view(), name="receive_tubes"),
    path("tubes/reject/", views.RejectTubes.as_view(), name="reject_tubes"),
    path("tubes/give-up/", views.GiveUpTubes.as_view(), name="give_up_tubes"),
    path("tubes/sent/<int:shipment>/", printing.shipping_list, name="shipping_list"),
    path("tubes/labels/", printing.tube_labels, name="tube_labels"),
    path("tubes/labels/blank/", printing.BlankLabels.as_view(), name="blank_labels"),
    path("tubes/labels/<int:pk>/", printing.label_sheet, name="label_sheet"),
    *screening_paths(views.PAGES),
]
