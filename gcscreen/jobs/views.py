from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from gcscreen.jobs.models import Job


def job_progress(request: HttpRequest, token: UUID) -> HttpResponse:
    """Only a page that may show a job knows its token. That page reloads to show the outcome."""
    job = get_object_or_404(Job, token=token)
    if job.is_pending:
        return render(request, "jobs/bar.html", {"job": job})
    return HttpResponse(headers={"HX-Refresh": "true"})
