"""Every field, declared once. Forms, files, the API, exports and the data dictionary follow."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from scoring import options
from scoring.kinds import (
    Choice,
    Choices,
    CutOff,
    Day,
    Identifier,
    Kind,
    Number,
    Remarks,
    Result,
    Text,
)
from scoring.problems import Problem
from scoring.rules.facts import RISKS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# Field name to canonical text. A field that is not known is left out.
Values = dict[str, str]
Group = Literal[
    "patient",
    "visit",
    "safety",
    "diet",
    "lifestyle",
    "blood",
    "research",
    "finding",
    "h_pylori",
    "source",
]


@dataclass(frozen=True)
class Field:
    name: str
    group: Group
    kind: Kind
    label: "StrOrPromise"
    help: "StrOrPromise" = ""
    identifying: bool = False

    @property
    def title(self) -> "StrOrPromise":
        return format_lazy("{} ({})", self.label, self.kind.unit) if self.kind.unit else self.label

    def parse(self, text: str) -> str:
        try:
            return self.kind.parse(text)
        except Problem as problem:
            problem.field = self.name
            raise


_YES_NO = Choice(options.YES_NO)
_FREQUENCY = Choice(options.FREQUENCY)
_ANTIBODY = Choice(options.ANTIBODY)
_REGULAR = _("Regular is at least 3 times a week.")

# fmt: off
_DECLARED = (
    Field("clinic", "visit", Identifier(40), _("Clinic")),
    Field("patient_id", "patient", Identifier(64), _("Patient ID"), identifying=True),
    Field("name", "patient", Text(100), _("Name"), identifying=True),
    Field("national_id", "patient", Identifier(40), _("National ID"), identifying=True),
    Field("phone", "patient", Identifier(40), _("Phone"), identifying=True),
    Field("sex", "patient", Choice(options.SEX), _("Sex")),
    Field("birth_date", "patient", Day(is_birth=True), _("Birth date"), identifying=True),
    Field("language", "patient", Choice(options.LANGUAGES), _("Language for letters")),
    Field("locality", "patient", Text(100), _("Locality"), _("The village, street or employer."),
          identifying=True),
    Field("address", "patient", Text(200), _("Address"), identifying=True),
    Field("screening_date", "visit", Day(), _("Screening date")),
    Field("age", "visit", Number(0, 120, whole=True), _("Age"), _("In completed years.")),
    Field("age_max", "visit", Number(0, 121, whole=True), _("Oldest possible age"),
          _("A year more than the age, where only the year or month of birth is known.")),
    Field("consent", "visit", _YES_NO, _("Consents to screening and to being contacted")),

    Field("symptoms", "safety", Choices(options.SYMPTOMS), _("Symptoms")),
    Field("exclusions", "safety", Choices(options.EXCLUSIONS), _("Medical history")),
    Field("acid_suppressant", "safety", _YES_NO, _("Acid suppressant in the last 2 weeks"),
          _("A proton pump inhibitor, an H2 blocker or vonoprazan.")),

    Field("pickled_food", "diet", _FREQUENCY, _("Pickled food"), _REGULAR),
    Field("fried_food", "diet", _FREQUENCY, _("Fried food"), _REGULAR),

    Field("family_history", "lifestyle", _YES_NO, _("Family history"),
          _("Gastric cancer in a parent, brother, sister or child.")),
    Field("precancerous_condition", "lifestyle", _YES_NO, _("Known precancerous condition"),
          _("Atrophic gastritis, intestinal metaplasia, gastric ulcer or polyp, hypertrophic "
            "gastritis or pernicious anaemia.")),
    Field("high_incidence_area", "lifestyle", _YES_NO, _("High-incidence area"),
          _("Lived for over 3 years where gastric cancer is common.")),
    Field("smoking", "lifestyle", _YES_NO, _("Smoking"),
          _("More than one cigarette a day for over a year.")),
    Field("alcohol", "lifestyle", _YES_NO, _("Alcohol"),
          _("More than once a week for over a year.")),
    Field("high_salt_diet", "lifestyle", _YES_NO, _("High-salt diet"), _("Over 10 g a day.")),
    Field("smoked_food", "lifestyle", _FREQUENCY, _("Smoked food")),
    Field("barbecue_food", "lifestyle", _FREQUENCY, _("Barbecued food")),
    Field("overnight_leftovers", "lifestyle", _FREQUENCY, _("Overnight leftovers")),
    Field("red_meat", "lifestyle", _FREQUENCY, _("Red meat")),
    Field("white_meat", "lifestyle", _FREQUENCY, _("White meat")),
    Field("green_vegetables", "lifestyle", _FREQUENCY, _("Green vegetables")),
    Field("fresh_fruit", "lifestyle", _FREQUENCY, _("Fresh fruit")),
    Field("height", "lifestyle", Number(50, 250, "cm"), _("Height")),
    Field("weight", "lifestyle", Number(10, 400, "kg"), _("Weight")),
    Field("cigarettes_per_day", "lifestyle", Number(0, 200), _("Cigarettes a day")),
    Field("smoking_years", "lifestyle", Number(0, 100), _("Years of smoking")),
    Field("alcohol_days_per_week", "lifestyle", Number(0, 7), _("Drinking days a week")),
    Field("alcohol_kind", "lifestyle", Choice(options.ALCOHOL_KINDS), _("Kind of alcohol")),

    Field("specimen_id", "blood", Identifier(64), _("Specimen ID"), identifying=True),
    Field("pg1", "blood", Result("ng/mL"), _("Pepsinogen I")),
    Field("pg2", "blood", Result("ng/mL", may_be_zero=False), _("Pepsinogen II")),
    Field("pg_ratio", "blood", Result(), _("Pepsinogen I/II ratio")),
    Field("g17", "blood", Result("pmol/L"), _("Gastrin-17")),
    Field("hp_igg", "blood", Result("EIU"), _("H. pylori IgG")),
    Field("hp_igg_other", "blood", Result(), _("H. pylori IgG in another unit"),
          _("U/mL or an index, read against the cut-off of the clinic's kit.")),
    Field("hp_status", "blood", _ANTIBODY, _("H. pylori antibody")),
    Field("fasting", "blood", _YES_NO, _("Fasting sample")),
    Field("g17_delayed", "blood", _YES_NO, _("Sample delayed"),
          _("Assayed later than 3 hours, neither stabilised nor frozen.")),

    Field("hp1564", "research", _ANTIBODY, _("HP1564 antibody")),
    Field("hp0305", "research", _ANTIBODY, _("HP0305 antibody")),
    Field("urea_antibody", "research", Number(0, 1_000_000, "MFI"), _("UreA antibody")),

    Field("gastroscopy_date", "finding", Day(), _("Gastroscopy date")),
    Field("finding", "finding", Choice(options.FINDINGS), _("Finding")),
    Field("cancer_stage", "finding", Choice(options.CANCER_STAGES), _("Cancer stage"),
          _("Early is confined to mucosa or submucosa, whatever the nodes.")),
    Field("cancer_site", "finding", Choice(options.CANCER_SITES), _("Cancer site")),
    Field("lauren_type", "finding", Choice(options.LAUREN_TYPES), _("Lauren type")),

    Field("hp_active_date", "h_pylori", Day(), _("Date of breath or stool test")),
    Field("hp_active_method", "h_pylori", Choice(options.HP_METHODS),
          _("Kind of breath or stool test")),
    Field("hp_active_result", "h_pylori", _ANTIBODY, _("Result of breath or stool test")),
    Field("hp_active_acid_suppressant", "h_pylori", _YES_NO,
          _("Acid suppressant in the 2 weeks before the test")),
    Field("hp_active_antibiotics", "h_pylori", _YES_NO,
          _("Antibiotic or bismuth in the 4 weeks before the test")),
    Field("hp_treatment_start", "h_pylori", Day(), _("First day of H. pylori treatment")),
    Field("hp_treatment_end", "h_pylori", Day(), _("Last day of H. pylori treatment"),
          _("As planned, if it has not ended yet.")),
    Field("hp_regimen", "h_pylori", Text(200), _("H. pylori drugs prescribed"), identifying=True),

    Field("remark", "source", Remarks(), _("Remark"),
          _("Words that came with the screening. A low result that has one is not routine."),
          identifying=True),
)
_RESULTS = {field.name: field.label for field in _DECLARED if isinstance(field.kind, Result)}
_PLACEHOLDERS = Field("placeholders", "source", Choices(_RESULTS), _("Sent as 0 or 999"),
                      _("Results that came as a placeholder, and so are not known."))
# fmt: on

FIELDS = {field.name: field for field in (*_DECLARED, _PLACEHOLDERS)}
# What a screening's inputs say of the clinic's kit. Nobody types these with a result.
KIT = {
    "other_kit": Field("other_kit", "blood", Text(), _("Assay kit, if not Biohit ELISA")),
    "hp_cut_off": Field("hp_cut_off", "blood", CutOff(), _("H. pylori cut-off of the kit")),
}
# What a screening's inputs say of the person's other records. Nobody types these either.
_RISKS = Choices({name: FIELDS[name].label for name in RISKS})
CARRIED = {
    "known_history": FIELDS["exclusions"],
    "known_risks": Field("known_risks", "lifestyle", _RISKS, _("Known risks")),
    "earlier_concern": FIELDS["family_history"],
}
IDENTIFYING = frozenset(field.name for field in _DECLARED if field.identifying)


def names_in(*groups: Group) -> tuple[str, ...]:
    return tuple(field.name for field in FIELDS.values() if field.group in groups)
