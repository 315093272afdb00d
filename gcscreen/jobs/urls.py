from django.urls import path

from gcscreen.jobs.views import job_progress

urlpatterns = [path("jobs/<uuid:token>/", job_progress, name="job_progress")]
