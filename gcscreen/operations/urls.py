from django.urls import path

from gcscreen.operations.views import health

urlpatterns = [path("health/", health, name="health")]
