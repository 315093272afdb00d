"""Form fields for the declared fields, and the layout that every form shares."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import Layout, LayoutObject
from django import forms
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from scoring.fields import FIELDS, Field, Values, names_in
from scoring.kinds import Choice, Choices, Day, Number, Result
from scoring.problems import Problem
from scoring.records import check_blood
from scoring.rules import blood
from scoring.rules.assessment import SAMPLE_QUESTIONS
from scoring.rules.registry import DEFAULT_RULE
from scoring.rules.rule import Rule
from scoring.wording import CAUTIONS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SAFETY = names_in("safety")
DIET = names_in("diet")
LIFESTYLE = names_in("lifestyle")
MAIN_RESULTS = ("pg1", "pg2", "g17", "hp_igg", "fasting", "g17_delayed")
OTHER_RESULTS = tuple(name for name in names_in("blood", "research") if name not in MAIN_RESULTS)


class DeclaredField(forms.Field):
    """Cleans to canonical text, with the parser that files and the API use."""

    def __init__(self, field: Field, **options: Any) -> None:
        kind = self.kind = field.kind
        defaults: dict[str, Any] = {
            "label": field.title,
            "help_text": field.help,
            "required": False,
        }
        super().__init__(widget=_widget(field), **defaults | options)
        if isinstance(kind, Choice):
            self.error_messages["required"] = _("Choose an answer.")

    def to_python(self, value: Any) -> str:
        try:
            return self.kind.parse("|".join(value) if isinstance(value, list) else value or "")
        except Problem as problem:
            raise forms.ValidationError(str(problem)) from problem

    def prepare_value(self, value: Any) -> Any:
        is_joined = isinstance(self.kind, Choices) and isinstance(value, str)
        return value.split("|") if is_joined else value


def _widget(field: Field) -> forms.Widget:
    kind = field.kind
    if isinstance(kind, Choice):
        widget = forms.CheckboxSelectMultiple if isinstance(kind, Choices) else forms.RadioSelect
        return widget(choices=list(kind.options.items()))
    attrs: dict[str, Any] = {"autocomplete": "off"}
    if isinstance(kind, Day):
        attrs |= {"inputmode": "numeric", "placeholder": _("YYYY-MM-DD")}
    elif isinstance(kind, Number | Result):
        attrs["inputmode"] = "decimal"
    return forms.TextInput(attrs)


def date_field(label: "StrOrPromise", **options: Any) -> DeclaredField:
    """A date that is typed as every other is. It cleans to ISO text."""
    return DeclaredField(FIELDS["screening_date"], label=label, **options)


class Section(LayoutObject):
    """A titled card of fields. A folded one opens itself when it holds an answer or an error."""

    def __init__(
        self,
        title: "StrOrPromise",
        *fields: Any,
        hint: "StrOrPromise" = "",
        folded: bool = False,
        quiet: Collection[str] = (),
    ) -> None:
        """An answer in a `quiet` field does not open it."""
        self.title, self.fields, self.hint, self.folded = title, list(fields), hint, folded
        self.quiet = quiet

    def adapted(self, left_out: Collection[str], swapped: Mapping[str, str]) -> "Section":
        fields = (swapped.get(name, name) for name in self.fields if name not in left_out)
        return Section(self.title, *fields, hint=self.hint, folded=self.folded, quiet=self.quiet)

    def render(self, form: forms.Form, context: Any, template_pack: str, **kwargs: Any) -> str:
        names = [pointer.name for pointer in self.get_field_names()]
        is_open = self.folded and any(
            form[name].errors or (name not in self.quiet and form[name].value()) for name in names
        )
        fields = self.get_rendered_fields(form, context, template_pack, **kwargs)
        return render_to_string(
            "components/section.html", {"section": self, "fields": fields, "is_open": is_open}
        )


BLOOD = Section(_("Blood results"), *MAIN_RESULTS, hint=_("Leave blank if they are not back yet."))
SAFETY_QUESTIONS = Section(_("Safety questions"), *SAFETY)
QUESTIONS = (SAFETY_QUESTIONS, Section(_("Diet"), *DIET), BLOOD)
MORE_QUESTIONS = Section(
    _("More questions"), *LIFESTYLE, hint=_("Optional. They do not score."), folded=True
)
MORE_RESULTS = Section(
    _("Specimen ID and other results"), *OTHER_RESULTS, hint=_("Optional."), folded=True
)
OPTIONAL = (MORE_QUESTIONS, MORE_RESULTS)


@cache
def not_needed(rule: Rule) -> frozenset[str]:
    """The questions and results that only other rules read."""
    gastrin = () if rule.reads_gastrin else ("g17", *SAMPLE_QUESTIONS)
    return frozenset((*DIET, *gastrin)).difference(rule.inputs)


def helper_for(*layout: Any) -> FormHelper:
    helper = FormHelper()
    helper.form_tag, helper.disable_csrf, helper.include_media = False, True, False
    helper.render_hidden_fields = True
    helper.layout = Layout(*layout)
    return helper


class ValuesForm(forms.Form):
    """A form of declared fields: those that its `sections` name, and that its rule needs."""

    sections: tuple[Section, ...] = ()
    required: tuple[str, ...] = ()
    stored: Values = {}

    def __init__(
        self,
        *args: Any,
        rule: Rule = DEFAULT_RULE,
        has_eiu: bool = True,
        unasked: Collection[str] = (),
        **kwargs: Any,
    ) -> None:
        """Without `has_eiu`, the titre that it asks for first is the one in the kit's own unit."""
        super().__init__(*args, **kwargs)
        self.rule = rule
        # A value that came another way, or was typed before the rule changed, is not lost.
        left_out = {
            name
            for name in (*not_needed(rule), *unasked)
            if not (self.initial.get(name) or self.data.get(self.add_prefix(name)))
        }
        swapped = {} if has_eiu else {"hp_igg": "hp_igg_other", "hp_igg_other": "hp_igg"}
        sections = (each.adapted(left_out, swapped) for each in self.sections)
        self.helper = helper_for(*(section for section in sections if section.fields))
        for pointer in self.helper.layout.get_field_names():
            if pointer.name in FIELDS and pointer.name not in self.fields:
                is_required = pointer.name in self.required and pointer.name not in not_needed(rule)
                self.fields[pointer.name] = DeclaredField(
                    FIELDS[pointer.name], required=is_required
                )

    @property
    def values_and_blanks(self) -> Values:
        """Every declared field that is valid, blank ones included."""
        return {name: value for name, value in self.cleaned_data.items() if name in FIELDS}

    @property
    def values(self) -> Values:
        return {name: value for name, value in self.values_and_blanks.items() if value}

    @property
    def new_results(self) -> list[str]:
        """The blood results that differ from those stored."""
        typed = self.values_and_blanks
        return [name for name in blood.MARKERS if typed.get(name, "") != self.stored.get(name, "")]

    def sample_questions(self) -> set[str]:
        """Those that must be answered beside a blood result."""
        return set(SAMPLE_QUESTIONS - not_needed(self.rule))

    def clean(self) -> None:
        if "pg1" not in self.fields or not blood.has_blood(self.values):
            return
        try:
            check_blood(self.values)
        except Problem as problem:
            self.add_error(problem.field, str(problem))
        values, new = self.values, self.new_results
        for name in sorted(self.sample_questions()):
            if self.cleaned_data.get(name) == "":
                self.add_error(name, _("Answer this for every blood result."))
        doubts = [CAUTIONS[code] for code in blood.unusual_values(values)] if new else []
        doubts += [
            _("%(test)s is %(value)s, which is often written when there is no result.")
            % {"test": FIELDS[name].label, "value": values[name]}
            for name in new
            if blood.is_placeholder(values.get(name, ""))
        ]
        ask_to_confirm(self, "confirm_values", _("I have checked these values"), doubts)


def ask_to_confirm(form: forms.Form, name: str, label: "StrOrPromise", doubts: list[str]) -> None:
    """Hold a form back until a box is ticked. A tick covers only the doubts shown beside it."""
    if not doubts:
        return
    shown = " ".join(map(str, doubts))
    form.fields[name] = forms.MultipleChoiceField(
        label=_("Please check"),
        choices=[(shown, label)],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    form.helper.layout.insert(0, Section(_("Before you save"), name))  # type: ignore[attr-defined]
    if form.data.get(form.add_prefix(name)) != shown:
        form.add_error(name, shown)
