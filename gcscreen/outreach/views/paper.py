"""Paper forms: blank, or one for each person of a locality who has not come."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.pages import ClinicPage
from gcscreen.clinics.requests import Request, requires
from gcscreen.outreach.domain.digits import digits_of
from gcscreen.outreach.forms.paper import QuestionsForm
from gcscreen.outreach.models import PaperQuestions
from gcscreen.outreach.queries import optional_questions, paper_questions
from gcscreen.register.queries import awaited, seen
from gcscreen.screening.forms.intake import PERSON
from scoring.fields import FIELDS, Field

FORMS_AT_ONCE = 500


@requires(Can.REGISTER)
def localities(request: Request) -> HttpResponse:
    clinic = request.clinic
    counts = awaited([clinic]).values_list("locality").annotate(Count("pk")).order_by("locality")
    context = {"localities": counts, "may_choose": request.actor.can(Can.MANAGE, clinic.pk)}
    return render(request, "outreach/paper_forms.html", context)


@requires(Can.VIEW)
def blank_form(request: Request) -> HttpResponse:
    clinic = request.clinic
    questions = _boxes([*(FIELDS[name] for name in PERSON), *paper_questions(clinic)])
    context = {
        "clinic": clinic,
        "sheets": [(None, translation.get_language(), questions)],
        "may_choose": request.actor.can(Can.MANAGE, clinic.pk),
    }
    return render(request, "outreach/paper.html", context)


@requires(Can.REGISTER)
def named_forms(request: Request) -> HttpResponse:
    own = {each.code: each for each in request.actor.clinics(Can.REGISTER)}
    clinic = own.get(request.GET.get("clinic", request.clinic.code))
    locality = request.GET.get("locality", "")
    if clinic is None or "\0" in locality:
        raise Http404
    people = awaited([clinic]).filter(locality=locality).order_by("address", "name_key", "pk")
    page = Paginator(people, FORMS_AT_ONCE).get_page(request.GET.get("page"))
    asked = [*paper_questions(clinic), FIELDS["phone"], FIELDS["screening_date"]]
    sheets, by_language = [], {}
    for person in seen(request.actor, page, Action.PRINT):
        language = person.language or translation.get_language()
        if language not in by_language:
            with translation.override(language):
                by_language[language] = _boxes(asked, with_digits=True)
        sheets.append((person, language, by_language[language]))
    return render(
        request, "outreach/paper.html", {"clinic": clinic, "sheets": sheets, "page": page}
    )


def _boxes(fields: list[Field], with_digits: bool = False) -> str:
    """The same on every form, so drawn once."""
    questions = [
        (field, [(digit, field.kind.show(each)) for digit, each in digits_of(field.kind).items()])
        for field in fields
    ]
    context = {"questions": questions, "with_digits": with_digits}
    return render_to_string("outreach/paper_questions.html", context)


class ChooseQuestions(ClinicPage):
    form_class = QuestionsForm
    title = _("Questions on paper forms")
    intro = _(
        "Forms always have the safety questions and those that the rule needs. The grid follows "
        "this choice, so type in the forms that are already printed before you change it."
    )
    done = _("Saved.")

    def get_initial(self) -> dict[str, Any]:
        return {"names": optional_questions(self.clinic)}

    def save(self, form: QuestionsForm) -> str:
        PaperQuestions.objects.update_or_create(clinic=self.clinic, defaults=form.cleaned_data)
        return reverse("paper_questions", args=[self.clinic.pk])
