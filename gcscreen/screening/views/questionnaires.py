"""The self-completed questionnaire: a QR code, the patient's page, and the nurse's confirmation."""

from datetime import timedelta
from functools import cached_property
from typing import Any

import segno
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.accounts import rates
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.ids import is_id
from gcscreen.screening.domain import phone_answers
from gcscreen.screening.domain.entries.base import changed_values
from gcscreen.screening.domain.patient_record import ScreeningRecord
from gcscreen.screening.forms.intake import IntakeForm
from gcscreen.screening.forms.questionnaires import DiscardForm, PatientForm
from gcscreen.screening.models import Questionnaire, Screening
from gcscreen.screening.queries.lookup import open_screening
from gcscreen.screening.queries.questionnaires import answered
from gcscreen.screening.services import questionnaires
from gcscreen.screening.views.base import clinic_of_form
from gcscreen.screening.views.intake import Intake
from scoring.fields import FIELDS, Values
from scoring.kinds import Text

# From one address: a whole waiting room may share the hospital's.
REQUESTS_A_MINUTE = 120
SHOWN_ON_HOME = 6
_TYPED = Text(200)


def on_home_page(*clinics: Clinic) -> dict[str, Any]:
    """Every alarm symptom, and the first few of the others."""
    found = sorted(answered(clinics).order_by("answered_at"), key=lambda each: not each.is_urgent)
    to_confirm = [each for each in found if not each.is_set_aside]
    discarded = [each for each in found if each.is_set_aside]
    shown = max(SHOWN_ON_HOME, sum(each.is_urgent for each in to_confirm))
    return {
        "to_confirm": to_confirm[:shown],
        "all_to_confirm": len(to_confirm) if len(to_confirm) > shown else 0,
        "discarded": discarded[-SHOWN_ON_HOME:],
        "has_more_discarded": len(discarded) > SHOWN_ON_HOME,
    }


def qr_code(address: str) -> str:
    return segno.make(address).svg_inline(omitsize=True)


def _own(request: Request, pk: int, **limits: Any) -> Questionnaire:
    clinic_ids = request.actor.clinic_ids(Can.REGISTER)
    return get_object_or_404(Questionnaire, pk=pk, clinic__in=clinic_ids, **limits)


@require_POST
@requires(Can.REGISTER)
def start(request: Request) -> HttpResponse:
    """The intake form is sent here as far as it has been filled in."""
    sent = {name: "|".join(texts) for name, texts in request.POST.lists() if name in FIELDS}
    typed = {name: _TYPED.parse(text[: _TYPED.max_length]) for name, text in sent.items()}
    earlier = request.POST.get("earlier_screening", "")
    link = questionnaires.start(
        clinic_of_form(request, Can.REGISTER),
        {name: text for name, text in typed.items() if text},
        int(earlier) if is_id(earlier) else None,
    )
    return redirect("questionnaire_code", link.pk)


@requires(Can.REGISTER)
def show_code(request: Request, pk: int) -> HttpResponse:
    link = _own(request, pk)
    confirm_url = reverse("confirm_questionnaire", args=[pk])
    if "HX-Request" in request.headers:
        return HttpResponse(
            status=204, headers={"HX-Redirect": confirm_url} if link.answers else {}
        )
    if link.answers:
        return redirect(confirm_url)
    address = request.build_absolute_uri(reverse("answer_questionnaire", args=[link.token]))
    context = {"link": link, "address": address, "code": qr_code(address)}
    return render(request, "screening/questionnaire_code.html", context)


@login_not_required
def answer(request: HttpRequest, token: str) -> HttpResponse:
    caller = f"questionnaire:{request.META.get('REMOTE_ADDR')}"
    if seconds := rates.seconds_to_wait(caller, REQUESTS_A_MINUTE, timedelta(minutes=1)):
        return rates.too_many_requests(request, seconds)
    template, links = "screening/questionnaire.html", Questionnaire.objects.select_related("clinic")
    if link := links.filter(token=token, expires_at__gt=timezone.now()).first():
        clinic = link.clinic
        form = PatientForm(request.POST or None, today=clinic.today(), rule=clinic.scoring_rule)
        if not form.is_valid() and not link.answered_at:
            return render(request, template, {"form": form})
        language = {"language": get_language() or ""}
        if form.is_valid() and questionnaires.answer(link, form.values | language):
            return render(request, template, {"is_urgent": form.is_urgent})
    return render(request, template, {"is_spent": True}, status=410)


class Confirm(Intake):
    """Before the answers have come, it is the way back to what the nurse had typed."""

    screening: ScreeningRecord | None = None

    def get_form(self, form_class: Any = None) -> Any:
        # Not sooner: a second click comes after the first has deleted the questionnaire.
        self.questionnaire = link = _own(self.request, self.kwargs["pk"])
        earlier = Screening.objects.filter(pk=link.earlier_screening_id or 0, clinic=link.clinic_id)
        if found := earlier.first():
            self.patient, self.screening = open_screening(
                self.request.actor, found.pk, Can.REGISTER
            )
        if link.answers:
            self.title = _("Confirm the patient's answers")
            self.intro = _("Go through them with the patient. They count only once you save.")
        return super().get_form(form_class)

    @property
    def clinic(self) -> Clinic:
        return self.questionnaire.clinic

    @property
    def answers(self) -> Values:
        return self.questionnaire.answers or {}

    @property
    def differences(self) -> list[str]:
        differing = phone_answers.differences(self.questionnaire.typed, self.answers)
        return list(changed_values({}, differing))

    def get_initial(self) -> dict[str, Any]:
        return super().get_initial() | phone_answers.combined(
            self.questionnaire.typed, self.answers
        )

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        return context | {"patient": self.patient, "screening": self.screening}

    def save(self, form: IntakeForm) -> str:
        address = super().save(form)
        # Answers that came after this form was opened wait on the home page.
        unseen = {"answered_at": None} if "without_answers" in self.request.POST else {}
        Questionnaire.objects.filter(pk=self.questionnaire.pk, **unseen).delete()
        return address


class Discard(GuardedForm):
    needs = Can.REGISTER
    template_name = "screening/discard_answers.html"
    form_class = DiscardForm
    title = submit = _("Discard these answers")
    intro = _("For 30 days, you can bring them back from the home page.")
    is_destructive = True

    @cached_property
    def questionnaire(self) -> Questionnaire:
        return _own(self.request, self.kwargs["pk"], answered_at__isnull=False)

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        self.back_url = reverse("confirm_questionnaire", args=[self.questionnaire.pk])
        return super().dispatch(request, *args, **kwargs)

    def save(self, form: DiscardForm) -> str:
        questionnaires.discard(self.request.actor, self.questionnaire, form.cleaned_data["reason"])
        if self.questionnaire.awaits_clinician:
            messages.warning(self.request, _("They hold an alarm symptom. Tell a clinician now."))
        return reverse("home")


@require_POST
@requires(Can.REGISTER)
def restore(request: Request, pk: int) -> HttpResponse:
    questionnaires.restore(_own(request, pk))
    return redirect("confirm_questionnaire", pk)
