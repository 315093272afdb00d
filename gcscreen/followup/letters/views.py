from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from more_itertools import map_reduce

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.pages import ClinicPage
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.ids import is_id
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.letters import services
from gcscreen.followup.letters.forms import WordingForm
from gcscreen.followup.letters.sheets import Printer, letter_for
from gcscreen.followup.letters.wording import WORDS
from gcscreen.followup.together import open_in_order
from gcscreen.lists.actions import MOST_CHOSEN, chosen, list_url, ticked
from gcscreen.lists.filters import clinics_in_view
from gcscreen.register import queries as register
from gcscreen.register.models import Way
from gcscreen.register.services.standings import record_invitations
from gcscreen.screening.domain.entries.notices import Letter
from gcscreen.screening.queries.lookup import may, open_screening


def _one(request: Request, pk: int) -> tuple[FollowUp, dict[str, Any]]:
    followup = FollowUp(*open_screening(request.actor, pk, audited_as=Action.PRINT))
    back_url = reverse("screening", args=[pk])
    return followup, {"back_url": back_url, "withheld": not followup.may_contact}


@requires(Can.VIEW)
def referral_letter(request: Request, pk: int) -> HttpResponse:
    followup, context = _one(request, pk)
    sheets = [Printer().referral(followup)] if followup.may_contact else []
    context |= {"title": _("Referral letter"), "sheets": sheets}
    return render(request, "letters/run.html", context)


@requires(Can.VIEW)
def letter(request: Request, pk: int) -> HttpResponse:
    followup, context = _one(request, pk)
    return _letters(request, [followup], context)


@require_POST
@requires(Can.CONTACT)
def letters(request: Request) -> HttpResponse:
    """In the list's order."""
    if not (followups := open_in_order(request.actor, chosen(request), Can.CONTACT)):
        messages.warning(request, gettext("Nobody was ticked."))
        return redirect(list_url(request))
    audit(request.actor.user_id, Action.PRINT, (each.patient.key for each in followups))
    return _letters(request, followups, {"back_url": list_url(request)})


def _letters(request: Request, followups: list[FollowUp], context: dict[str, Any]) -> HttpResponse:
    printer, due = Printer(), [(each, letter_for(each)) for each in followups]
    context |= {
        "title": _("Letters"),
        "sheets": [printer.to_patient(each, letter) for each, letter in due if letter],
        "left_out": [each.patient.known_as for each, letter in due if not letter],
        "record_url": reverse("letters_sent"),
        "printed": [
            f"{each.screening.id}-{letter}"
            for each, letter in due
            if letter and may(request.actor, Can.CONTACT, each.patient, each.screening)
        ],
    }
    return render(request, "letters/run.html", context)


@require_POST
@requires(Can.CONTACT)
def letters_sent(request: Request) -> HttpResponse:
    pairs = (each.partition("-")[::2] for each in ticked(request))
    printed = {int(id): Letter(name) for id, name in pairs if is_id(id) and name in Letter.values}
    return _recorded(request, services.record_sent(request.actor, printed))


@requires(Can.CONTACT)
def invitations(request: Request) -> HttpResponse:
    """For those ticked on the register, or else for all of a locality who are due one."""
    clinics = {each.pk: each for each in clinics_in_view(request, Can.CONTACT)}
    if request.method == "POST":
        people = register.awaited(clinics.values()).filter(pk__in=chosen(request))
    else:
        people = register.due_invitation(clinics.values())
    if "locality" in request.GET:
        people = people.filter(locality=request.GET["locality"].replace("\0", ""))
    first = people.order_by("clinic", "locality", "address", "pk")[:MOST_CHOSEN]
    printer, shown = Printer(), register.seen(request.actor, first, Action.PRINT)
    context = {
        "title": _("Invitations"),
        "sheets": [printer.invitation(clinics[each.clinic_id], each) for each in shown],
        "later": people.count() - len(shown),
        "nobody": not shown,
        "record_url": reverse("invitations_sent"),
        "printed": [str(each.pk) for each in shown],
        "back_url": list_url(request),
    }
    return render(request, "letters/run.html", context)


@require_POST
@requires(Can.CONTACT)
def invitations_sent(request: Request) -> HttpResponse:
    clinics = {each.pk: each for each in request.actor.clinics(Can.CONTACT)}
    people = register.people_at(clinics.values()).filter(pk__in=chosen(request))
    by_day = map_reduce(people, lambda each: clinics[each.clinic_id].today(), lambda each: each.pk)
    counts = (
        record_invitations(request.actor, ids, Way.LETTER, day) for day, ids in by_day.items()
    )
    return _recorded(request, sum(counts))


def _recorded(request: Request, count: int) -> HttpResponse:
    messages.success(request, gettext("Marked as sent: %(count)d.") % {"count": count})
    return redirect(list_url(request))


class EditWording(ClinicPage):
    template_name = "letters/wording.html"
    form_class = WordingForm
    done = _("Saved.")
    letters = WORDS

    def get_form_kwargs(self) -> dict[str, Any]:
        self.letter = self.kwargs["letter"]
        if self.letter not in WORDS:
            raise Http404
        self.title = gettext("Wording of letters") + f" · {self.clinic.name}"
        return super().get_form_kwargs() | {"clinic": self.clinic, "letter": self.letter}

    def save(self, form: WordingForm) -> str:
        form.save()
        return self.request.path
