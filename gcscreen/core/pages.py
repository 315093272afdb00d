from datetime import timedelta
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView

from gcscreen.core.models import Submission
from scoring.problems import Problem

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

REMEMBERED_FOR = timedelta(days=1)


class FormPage(FormView):
    """A form that is saved in one transaction, once, and that shows a Problem beside its field."""

    template_name = "components/form_page.html"
    title: "StrOrPromise" = ""
    intro: "StrOrPromise" = ""
    submit: "StrOrPromise" = _("Save")
    done: "StrOrPromise" = ""

    def save(self, form: Any) -> str:
        """Store a valid form, and return the address to go to."""
        raise NotImplementedError

    def show(self, form: Any, problem: Problem) -> None:
        form.add_error(problem.field if problem.field in form.fields else None, str(problem))

    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        sent_before = Submission.objects.filter(pk=self._fingerprint())
        saved = sent_before.first()
        if saved is None:
            response = super().post(request, *args, **kwargs)
            # A first click that was saved meanwhile can make the second look wrong.
            if response.status_code != HTTPStatus.OK or not (saved := sent_before.first()):
                return response
        return HttpResponseRedirect(saved.next_url)

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            with transaction.atomic():
                submission, is_first = Submission.objects.get_or_create(pk=self._fingerprint())
                if is_first:
                    submission.next_url = self.save(form)
                    submission.save(update_fields=["next_url"])
        except Problem as problem:
            self.show(form, problem)
            return self.form_invalid(form)
        if self.done:
            messages.success(self.request, self.done)
        return HttpResponseRedirect(submission.next_url)

    def _fingerprint(self) -> str:
        # The CSRF token is masked anew for each page, so only a resend of one page can match.
        request = self.request
        uploads = [(file.name, file.size) for _, files in request.FILES.lists() for file in files]
        sent = repr((request.user.pk, request.path, sorted(request.POST.lists()), uploads))
        return salted_hmac("submission", sent, algorithm="sha256").hexdigest()


def forget_old_submissions() -> None:
    Submission.objects.filter(at__lt=timezone.now() - REMEMBERED_FOR).delete()
