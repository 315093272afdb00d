from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")
urlpatterns = [
    path("", page, name="home"),
    path("search/", page, name="search"),
    path("screenings/<int:pk>/", page, name="screening"),
]
