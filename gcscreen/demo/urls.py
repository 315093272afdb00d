"""The site's addresses, and the one-click sign-in that only the demo has."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from gcscreen import urls
from gcscreen.clinics.models import people


@login_not_required
@require_POST
def sign_in_as(request: HttpRequest) -> HttpResponse:
    staff = get_object_or_404(people(), username=request.POST.get("role"), is_active=True)
    login(request, staff, "django.contrib.auth.backends.ModelBackend")
    return redirect("home")


handler500 = urls.handler500
urlpatterns = [path("demo/", sign_in_as, name="demo_sign_in"), *urls.urlpatterns]
