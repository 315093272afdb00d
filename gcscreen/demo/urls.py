"""The site's addresses, and the one-click sign-in that only the demo has."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from gcscreen import urls
from gcscreen.clinics.models import Role, people

# What the first page suggests: the role that does it, and the page where it starts.
TO_TRY = {
    "screen": (Role.NURSE, "intake"),
    "refer": (Role.CLINICIAN, "home"),
    "lead": (Role.ADMINISTRATOR, "dashboard"),
}


@login_not_required
@require_POST
def sign_in_as(request: HttpRequest) -> HttpResponse:
    role, page = TO_TRY.get(request.POST.get("try", ""), (request.POST.get("role"), "home"))
    staff = get_object_or_404(people(), username=role, is_active=True)
    login(request, staff, "django.contrib.auth.backends.ModelBackend")
    return redirect(page)


handler500 = urls.handler500
urlpatterns = [path("demo/", sign_in_as, name="demo_sign_in"), *urls.urlpatterns]
