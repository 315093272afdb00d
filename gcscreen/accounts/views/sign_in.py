"""The password page and the code page."""

from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.signals import user_login_failed
from django.contrib.auth.views import LoginView
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView

from gcscreen.accounts.forms.passwords import CodeForm, SignInForm
from gcscreen.accounts.services import first_run, lockout, second_factor, sign_in
from gcscreen.clinics.models import Role


class SignIn(LoginView):
    title = submit = _("Sign in")
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    extra_context = {"is_new_site": first_run.is_needed, "roles": Role.choices}

    def get(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated:
            return redirect(sign_in.landing(request.user, self.get_redirect_url()))
        return super().get(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        return sign_in.admit(self.request, form.get_user(), self.get_redirect_url())


@method_decorator(login_not_required, name="dispatch")
class EnterCode(FormView):
    title = _("Enter your code")
    intro = _("Open your authenticator app and type the 6-digit code for gcscreen.")
    submit = _("Sign in")
    template_name = "accounts/enter_code.html"
    form_class = CodeForm

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        staff = sign_in.awaiting_code(request)
        if not staff:
            return redirect("sign_in")
        self.staff = staff
        self.extra_context = {"is_app_unreadable": second_factor.is_unreadable(staff)}
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        request, credentials = self.request, {"username": self.staff.username}
        if not AxesProxyHandler.is_allowed(request, credentials):
            return lockout.locked_page(request)
        if second_factor.accepts(self.staff, form.cleaned_data["code"]):
            next_url = request.session["awaiting_code"]["next"]
            return sign_in.enter(request, self.staff, next_url, with_code=True)
        user_login_failed.send(__name__, credentials=credentials, request=request)
        form.add_error(
            "code", _("That code was not accepted. Wait for the next one and try again.")
        )
        return self.form_invalid(form)
