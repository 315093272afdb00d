"""The grid for a run of results: a form for each row."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.laboratory.grid.finding import Finder, Sample
from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries.base import changed_values
from gcscreen.screening.domain.field_groups import ABOUT_WHO, RESULTS
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.domain.tubes import TubeStatus
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.past_values import differing
from gcscreen.screening.services.matching.same_person import contradictions
from scoring.fields import FIELDS, Values
from scoring.forms import MAIN_RESULTS, DeclaredField, Section, ValuesForm
from scoring.problems import Problem
from scoring.reading.markers import HP_ANTIBODY
from scoring.reading.questions import Ambiguous
from scoring.reading.results import read_value
from scoring.rules.blood import SPOILED_BY, has_blood, spoilers

# settings.py lets a form have enough fields for this many.
ROWS, MOST_ROWS = 16, 2000
# What a pasted row may hold besides the grid's columns. Details of the person are only compared.
MAY_BE_PASTED = ABOUT_WHO | RESULTS | {"remark"}
_SOUND = {"fasting": "yes", "g17_delayed": "no"}


class RowForm(ValuesForm):
    identifier = DeclaredField(
        FIELDS["specimen_id"], label=_("Patient or specimen ID"), required=True
    )
    sections = (Section("", *MAIN_RESULTS, "acid_suppressant"),)
    sample: Sample | None = None

    def __init__(self, *args: Any, run: "Run", with_repeats: bool, **kwargs: Any) -> None:
        kwargs["empty_permitted"] = True  # A blank row between pasted ones is no fault.
        super().__init__(*args, **kwargs)
        self._run, self.titre = run, "hp_igg" if run.clinic.has_eiu else "hp_igg_other"
        self.fields["hp_igg"] = forms.CharField(
            label=FIELDS[self.titre].title,
            required=False,
            widget=forms.TextInput({"autocomplete": "off"}),
        )
        if not with_repeats:
            del self.fields["acid_suppressant"]
        for name, field in self.fields.items():
            if name in SPOILED_BY:
                field.widget = forms.Select(choices=[("", ""), *field.widget.choices])
            style = "form-select" if name in SPOILED_BY else "form-control"
            field.widget.attrs |= {"class": style, "aria-label": field.label}
            field.help_text = ""
        # The names of the cells that take text, from left to right.
        self.columns = list(self.fields)
        if with_repeats:
            label = Cause.REPEAT_SAMPLE.label
            box = forms.CheckboxInput({"aria-label": label})
            self.fields["is_repeat"] = forms.BooleanField(label=label, required=False, widget=box)
        self.fields["more"] = forms.CharField(required=False, widget=forms.HiddenInput)
        self.fields["identifier"].widget.attrs |= run.lookup

    @property
    def cells(self) -> list[forms.BoundField]:
        return [self[name] for name in (*self.columns, "is_repeat") if name in self.fields]

    @cached_property
    def pasted(self) -> Values:
        """Pasted values for which the grid has no column."""
        with suppress(ValueError, AttributeError, TypeError, RecursionError, Problem):
            pasted = json.loads(self["more"].value() or "{}").items()
            return {
                name: FIELDS[name].parse(text) for name, text in pasted if name in MAY_BE_PASTED
            }
        return {}

    @property
    def pasted_in_words(self) -> str:
        return " · ".join(changed_values({}, self.pasted))

    @property
    def named(self) -> Sample | None:
        """Whose row it is, also before it is checked."""
        with suppress(Problem):
            typed = FIELDS["specimen_id"].parse(self["identifier"].value() or "")
            return self.sample or (self._run.finder.find(typed, {}) if typed else None)
        return None

    def clean_hp_igg(self) -> str:
        """A word or a sign as a file may have it, so `-` is negative."""
        typed, self._has_bare_titre = self.cleaned_data["hp_igg"], False
        try:
            try:
                antibody = read_value(HP_ANTIBODY, typed, is_real=True)
            except Ambiguous:
                antibody, self._has_bare_titre = read_value(self.titre, typed, is_real=True), True
        except Problem as problem:
            raise forms.ValidationError(str(problem)) from problem
        self.cleaned_data |= antibody
        return antibody.get("hp_igg", "")

    def clean(self) -> None:
        for name in self.pasted.keys() - ABOUT_WHO:
            self.cleaned_data[name] = self.cleaned_data.get(name) or self.pasted[name]
        if self.errors:
            return
        if not has_blood(self.values):
            self.add_error("pg1", _("Enter a result, or clear the ID."))
            return
        try:
            self.sample = sample = self._run.finder.find(
                self.cleaned_data["identifier"], self.values
            )
            self._check_whose(sample)
            self._complete_answers(sample)
        except Problem as problem:
            self.add_error(
                problem.field if problem.field in self.fields else "identifier", str(problem)
            )
        else:
            super().clean()
            self._check_nothing_is_replaced(sample)

    def _check_nothing_is_replaced(self, sample: Sample) -> None:
        change, inputs = self.change(), sample.screening.inputs
        replaced = differing(inputs, change.values).keys() & inputs.keys() & RESULTS
        if replaced and change.seen is not None:
            message = gettext(
                "The record has other results. For a new sample, tick Repeat sample. To correct "
                "them, use the patient's page."
            )
            message = message if "is_repeat" in self.fields else str(Hold.OTHER_RESULTS.label)
            self.add_error("identifier", message)

    def _check_whose(self, sample: Sample) -> None:
        patient, tube, more = sample.patient, sample.tube, self.pasted
        others = contradictions(patient, more)
        if more.get("patient_id", patient.ids[0]).upper() not in map(str.upper, patient.ids):
            others.append("patient_id")
        if others:
            message = gettext("“%(field)s” differs from the record. Is it the same person?")
            raise Problem(message % {"field": FIELDS[others[0]].label})
        if self._has_bare_titre and patient.clinic.has_eiu != self._run.clinic.has_eiu:
            message = gettext("This patient's clinic uses another kit. Type the unit too.")
            raise Problem(message, "hp_igg")
        if tube and tube.ended and not (self._is_ticked or tube.status is TubeStatus.REPORTED):
            message = gettext(
                "Tube %(number)s was rejected or given up. For a new tube, tick Repeat sample."
            )
            raise Problem(message % {"number": tube.number})
        if tube and tube.ended and tube.number == self.cleaned_data["identifier"].upper():
            raise Problem(gettext("This tube was rejected or given up. Use the patient's page."))

    @property
    def _is_ticked(self) -> bool:
        return bool(self.cleaned_data.get("is_repeat"))

    def _is_untracked_repeat(self, sample: Sample) -> bool:
        """Its tube was never recorded, so the record's answers are those of an earlier one."""
        return self._is_ticked and not (sample.tube and sample.tube.is_outstanding)

    def _complete_answers(self, sample: Sample) -> None:
        """A blank means what was said as the blood was drawn, or else what the run's tick says."""
        self.rule, answers = sample.screening.rule, self.cleaned_data
        known = sample.tube.inputs if sample.tube else sample.screening.inputs
        if self._is_untracked_repeat(sample):
            if "acid_suppressant" in spoilers(known) and not answers.get("acid_suppressant"):
                raise Problem(gettext("Answer this for the new sample."), "acid_suppressant")
            known = {}
        is_sound = "rest_were_sound" in self.data and self.rule.reads_gastrin
        for name, sound in _SOUND.items():
            answers[name] = answers.get(name) or known.get(name) or (sound if is_sound else "")
            if name not in self.fields and not answers[name]:
                del answers[name]

    def change(self) -> Change:
        """Of a valid row. It replaces stored results only with those of a new sample."""
        assert self.sample
        (patient, screening, tube), values = self.sample, self.values
        inputs = screening.inputs
        is_new = self._is_untracked_repeat(self.sample)
        if is_new:
            values["specimen_id"] = ""
        elif tube and (tube.is_outstanding or tube.inputs is not inputs):
            values["specimen_id"] = tube.inputs.get("specimen_id", tube.number)
            is_new = tube.is_outstanding and (has_blood(inputs) or inputs is not tube.inputs)
        # A drug may have been paused since the visit, and the laboratory may know of a delay.
        seen = {name: inputs.get(name, "") for name in ("acid_suppressant", *spoilers(values))}
        return Change(
            patient.clinic.pk,
            values,
            screening_id=screening.id,
            seen=None if is_new else seen,
            cause=Cause.REPEAT_SAMPLE if is_new else None,
            by_hand=True,
        )


class Run(forms.BaseFormSet):
    def __init__(self, *args: Any, actor: Actor, clinic: Clinic, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._actor, self.clinic = actor, clinic
        self.form_kwargs["run"] = self
        self.lookup = {"hx-post": reverse("whose_sample"), "hx-target": "next div"}

    @cached_property
    def finder(self) -> Finder:
        identifiers = set()
        for row in self:
            with suppress(Problem):
                identifiers.add(FIELDS["specimen_id"].parse(row["identifier"].value() or ""))
        return Finder(self._actor, self.clinic, identifiers - {""})


RunForm: Any = forms.formset_factory(
    RowForm, Run, extra=ROWS, max_num=MOST_ROWS, absolute_max=MOST_ROWS, validate_max=True
)
