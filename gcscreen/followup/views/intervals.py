"""The programme's own recall intervals."""

from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import RecallInterval, recall_months
from gcscreen.clinics.pages import GuardedForm
from gcscreen.followup.services import MONTHS_TO_RECALL
from gcscreen.jobs.models import Job
from gcscreen.jobs.queue import enqueue
from gcscreen.screening.counts.rebuild import refresh
from gcscreen.screening.domain.labels import RECALLS
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.worklists import RECALL_STEPS
from scoring.forms import Section, helper_for
from scoring.rules.recall import DEFAULT_MONTHS


class IntervalsForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.helper = helper_for(Section(_("Months until the recall"), *DEFAULT_MONTHS))
        for situation, months in DEFAULT_MONTHS.items():
            self.fields[situation] = forms.IntegerField(
                label=RECALLS[situation],
                help_text=gettext("The default is %(months)d.") % {"months": months},
                min_value=1,
                max_value=MONTHS_TO_RECALL,
                widget=forms.TextInput({"inputmode": "numeric"}),
            )


class Intervals(GuardedForm):
    needs = Can.ADMINISTER
    form_class = IntervalsForm
    title = _("Recall intervals")
    intro = _(
        "If several apply, the earliest date is used. A change moves everyone's due date, except "
        "those that a clinician set."
    )
    done = _("Saved. Due dates are being worked out again.")

    def get_initial(self) -> dict[str, Any]:
        return dict(recall_months())

    def save(self, form: IntervalsForm) -> str:
        for situation in form.changed_data:
            months = {"months": form.cleaned_data[situation]}
            RecallInterval.objects.update_or_create(situation=situation, defaults=months)
        if form.has_changed():
            enqueue(move_due_dates, self.request.user.pk)
        return reverse("recall_intervals")


def move_due_dates(job: Job) -> None:
    # A closed one may have left screening because its recall fell after the last age.
    refresh(Screening.objects.filter(step__in=(*RECALL_STEPS, "plan", "closed")), job.progress)
