from django.contrib.auth.views import LoginView
from django.utils.translation import gettext_lazy as _

from gcscreen.accounts import first_run


class SignIn(LoginView):
    title = submit = _("Sign in")
    template_name = "accounts/sign_in.html"
    extra_context = {"is_new_site": first_run.is_needed}
