"""The one table of figures. Every tile, column and sentence takes its label from here.

A label has one definition in each language. docs/indicators.md says the same for readers.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from django.utils.functional import lazy
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from gcscreen.reports.domain import who
from gcscreen.reports.domain.groups import Group, having, known, other_than
from gcscreen.screening.queries.tubes import DAYS_TO_RESULT
from scoring.rules.findings import LEAST_MINUTES, UPTAKE_AFTER_DAYS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# A percentage of fewer people says more about chance than about anyone's work (policy).
LEAST_FOR_A_RATE = 20
# Below this share of its target, pro rata, a clinic is falling behind (policy).
BEHIND_BELOW = 0.8

Unit = Literal["count", "percent", "per_thousand", "inverse", "ratio", "decimal"]


@dataclass(frozen=True, eq=False)
class Indicator:
    label: "StrOrPromise"
    definition: "StrOrPromise"
    unit: Unit = "count"
    # The screenings that it counts, and a rate's denominator. None if it counts something else.
    of: Group | None = None
    among: Group = who.SCREENED
    # An estimate of something in people has one. An account of work done has none.
    has_interval: bool = False

    def __str__(self) -> str:
        return str(self.label)

    @property
    def numerator(self) -> Group:
        assert self.of is not None, f"{self} does not count screenings"
        return self.among & self.of

    def within(self, group: Group) -> "Indicator":
        return replace(self, among=self.among & group)


def table() -> list[Indicator]:
    return [each for each in globals().values() if isinstance(each, Indicator)]


_NUMBERS = {
    "uptake_days": UPTAKE_AFTER_DAYS,
    "days": who.PATHOLOGY_OVERDUE_DAYS,
    "minutes": LEAST_MINUTES,
    "tube_days": DAYS_TO_RESULT,
    "behind": f"{BEHIND_BELOW:.0%}",
}
_filled = lazy(lambda sentence: gettext(sentence) % _NUMBERS, str)

# fmt: off
# The pathway, by screening date.
SCREENINGS = Indicator(
    _("Screenings"), _("Screenings in the chosen dates. A person screened twice counts twice."),
    of=who.SCREENED)
AGAINST_TARGET = Indicator(
    _("Against target, pro rata"),
    _("Screenings divided by the part of the yearly target that falls on the chosen days, up to "
      "today. Clinics and years with no target are left out."),
    "percent")
BEHIND = Indicator(
    _("Clinics falling behind"),
    _filled(gettext_noop("Clinics that are below %(behind)s of their target, pro rata.")))
COVERAGE = Indicator(
    _("Coverage"),
    _("The share of eligible people on the register who have been screened. It ignores the "
      "dates."), "percent")
WITH_TIER = Indicator(
    _("With a tier"), _("Screenings that Cai 2019 placed in a risk tier."), of=who.TIERED)
NO_TIER = Indicator(
    _("No tier"), _("Screenings that are outside the rule, or whose tier is undetermined."),
    of=having(tier=""))
TIER_SHARE = Indicator(_("Tier share"), _(
    "Screenings in this tier, divided by all screenings with a tier."), "percent")
REFERRAL_RATE = Indicator(
    _("Referral rate by the rule"),
    _("The share of screenings where the rule recommends a gastroscopy. Those that are "
      "incomplete or left to a clinician are left out."),
    "percent", who.RECOMMENDED, who.SETTLED)
GASTROSCOPIES_AVOIDED = Indicator(
    _("Gastroscopies avoided"),
    _("Scored too low for referral and were not referred, of those with a settled recommendation. "
      "Without the rule, each would have been scoped."),
    "percent", who.AVOIDED, who.SETTLED)
REFERRED = Indicator(
    _("Referred"),
    _("A clinician referred them, they were scoped, or gastroscopy is recommended and no clinician "
      "has decided otherwise."),
    of=who.REFERRED)
SCOPED = Indicator(
    _("Scoped"), _("Had a gastroscopy, whether or not its finding is final."), of=who.SCOPED)
NOT_SCOPED = Indicator(
    _("Referred, not scoped"),
    _("Referred, with no gastroscopy yet: waiting, booked, declined or out of touch."),
    of=who.NOT_SCOPED)
UPTAKE = Indicator(
    _("Uptake"),
    _filled(gettext_noop(
        "The share who had a gastroscopy, among people referred at least %(uptake_days)d days "
        "ago.")),
    "percent", who.SCOPED, who.LONG_REFERRED)
UPTAKE_SO_FAR = Indicator(
    _("Uptake so far"),
    _filled(gettext_noop(
        "The share of referred people who had a gastroscopy. It may still rise: some were "
        "referred in the last %(uptake_days)d days.")),
    "percent", who.SCOPED, who.REFERRED)
WITH_FINDING = Indicator(
    _("With a final finding"),
    _("Scoped, with the endoscopist's report and any histology entered."), of=who.WITH_FINDING)
URGENT = Indicator(
    _("Urgent and waiting"), _("Have an alarm symptom that still awaits its gastroscopy."),
    of=who.URGENT)
WITHOUT_APPOINTMENT = Indicator(
    _("Without an appointment"), _("Referred and not scoped, and still to book or rebook."),
    of=who.WITHOUT_APPOINTMENT)
MISSED = Indicator(
    _("Missed the first appointment"),
    _("The share of first appointments that were missed, of those recorded as kept or missed."),
    "percent", having(attendance="missed"), known("attendance"))
DAYS_TO_WAIT = Indicator(
    _("Days to wait"),
    _("From today to the diary's next free place for a patient who is not urgent. It ignores the "
      "dates."))
AWAITING_TREATMENT = Indicator(
    _("Treatment outstanding"), _("Cancer or neoplasia that needs treatment, with none recorded."),
    of=who.AWAITING_TREATMENT)

# What was found.
CANCERS = Indicator(
    _("Cancers detected"),
    _("Gastric cancers confirmed by histology, once for each patient, whatever their tier. "
      "Interval cancers are counted apart."),
    of=who.CANCERS)
EARLY = Indicator(
    _("Early cancers"), _("Detected cancers confined to mucosa or submucosa, whatever the nodes."),
    of=who.EARLY)
DIAGNOSED = Indicator(
    _("Cancer or high grade"), _("Detected cancers and high-grade neoplasia."), of=who.DIAGNOSED)
TREATED = Indicator(
    _("Treated"), _("Detected cancers and high-grade neoplasia with a treatment recorded."),
    of=who.TREATED)
INTERVAL_CANCERS = Indicator(
    _("Interval cancers"),
    _("Gastric cancers found elsewhere after a screening. They are never weighted."),
    of=who.INTERVAL_CANCERS)
YIELD = Indicator(
    _("Yield"), _("Gastric cancers, divided by those scoped with a final finding."),
    "percent", who.CANCERS, who.WITH_FINDING, has_interval=True)
NEEDED_TO_SCOPE = Indicator(
    _("Number needed to scope"),
    _("Gastroscopies with a final finding for each gastric cancer: the inverse of the yield."),
    "inverse", who.CANCERS, who.WITH_FINDING, has_interval=True)
DETECTION_RATE = Indicator(
    _("Detection rate"), _("Gastric cancers and high-grade neoplasia, divided by those scoped."),
    "percent", who.DIAGNOSED, who.SCOPED, has_interval=True)
CANCERS_PER_1000 = Indicator(
    _("Cancers per 1,000"),
    _("Gastric cancers confirmed by histology, once for each patient, per 1,000 screenings."),
    "per_thousand", who.CANCERS, has_interval=True)
WITH_HIGH_GRADE_PER_1000 = Indicator(
    _("With high-grade neoplasia, per 1,000"),
    _("Gastric cancers and high-grade neoplasia per 1,000 screenings."),
    "per_thousand", who.DIAGNOSED, has_interval=True)
EARLY_SHARE = Indicator(
    _("Early share"), _("Cancers confined to mucosa or submucosa, of those with a recorded stage."),
    "percent", who.EARLY, who.STAGED, has_interval=True)
EARLY_DIAGNOSIS_RATE = Indicator(
    _("Early diagnosis rate"),
    _("High-grade neoplasia and early cancers, divided by high-grade neoplasia and all cancers."),
    "percent", having(caught_early="yes"), who.DIAGNOSED, has_interval=True)
SCORED_LOW = Indicator(
    _("Detected cancers that scored low"),
    _("Of detected cancers with a tier. Few low-tier people are scoped, so this understates what "
      "the rule misses."),
    "percent", having(tier="low"), who.CANCERS & who.TIERED, has_interval=True)
EXPECTED = Indicator(
    _("Expected cancers"),
    _("The sum, over those with a final finding, of their tier's prevalence in the study."))
OBSERVED_OVER_EXPECTED = Indicator(
    _("Observed / expected"),
    _("Cancers among the scoped with a tier, over the sum of their tiers' prevalence in the "
      "study."),
    "ratio", has_interval=True)

# Data quality.
MISSING_RESULTS = Indicator(
    _("Blood results missing"), _("Screenings that lack a blood result which their rule reads."),
    "percent", other_than("blood", "whole"))
SAFETY_NOT_ASKED = Indicator(
    _("Safety questions not asked"),
    _("Screenings that were scored as if an unasked safety question had the harmless answer."),
    "percent", having(safety_asked="no"))
OVERDUE_PATHOLOGY = Indicator(
    _("Overdue pathology"),
    _filled(gettext_noop(
        "Scoped more than %(days)d days ago, with the report or histology still to enter.")),
    of=who.OVERDUE_PATHOLOGY)
OVERDUE_TUBES = Indicator(
    _("Overdue tubes"),
    _filled(gettext_noop("Drawn more than %(tube_days)d days ago, with no result yet.")))
HP_POSITIVE = Indicator(
    _("H. pylori positive"), _("Of those whose antibody status is known."),
    "percent", having(hp_status="positive"), known("hp_status"), has_interval=True)

# Endoscopy quality, by the day of the gastroscopy.
GASTROSCOPIES = Indicator(
    _("Gastroscopies"),
    _("Counted on the day that each was done, at the unit that did it, whoever referred it."))
LONG_ENOUGH = Indicator(
    _filled(gettext_noop("Lasted %(minutes)d minutes")),
    _filled(gettext_noop("Took at least %(minutes)d minutes, of those with a recorded time.")),
    "percent", has_interval=True)
COMPLETE = Indicator(
    _("Complete examination"), _("The share that were complete, where the report says."),
    "percent", has_interval=True)
BIOPSIES_TAKEN = Indicator(
    _("Biopsies taken"), _("With at least one biopsy, of those with an endoscopist's report."),
    "percent", has_interval=True)
NEOPLASIA_FOUND = Indicator(
    _("High grade or cancer found"),
    _("Gastric cancer or high-grade neoplasia, of gastroscopies with a final finding. "
      "It depends on who was referred as well as on who looked."),
    "percent", has_interval=True)
COMPLICATIONS = Indicator(
    _("Complications"),
    _("With any complication, of those whose report says whether there was one."),
    "percent", has_interval=True)

# The return, by the day on which each thing was done.
GASTROSCOPIES_DONE = Indicator(
    _("Gastroscopies done"),
    _("Done on these dates for people whom the clinic screened, wherever they were done."))
PEOPLE_SCOPED = Indicator(
    _("People scoped"),
    _("Patients with a gastroscopy on these dates. A patient who had two counts once."))
REPORTS_ENTERED = Indicator(
    _("With an endoscopy report"),
    _("Gastroscopies done that have an endoscopist's report. A finding from a file has none."))
PEOPLE_BIOPSIED = Indicator(
    _("People biopsied"),
    _("People scoped with a biopsy in an endoscopy report. A finding from a file has no report."))
HIGH_GRADE_CONFIRMED = Indicator(
    _("High grade confirmed"),
    _("Screenings whose worst finding is high-grade neoplasia, first seen at a gastroscopy on "
      "these dates."))
CANCERS_CONFIRMED = Indicator(
    _("Cancers confirmed"),
    _("Gastric cancers first seen at a gastroscopy on these dates, once for each patient. "
      "Interval cancers are left out."))
EARLY_CONFIRMED = Indicator(
    _("Early cancers confirmed"), _("Cancers confirmed that are confined to mucosa or submucosa."))
TREATED_SINCE = Indicator(
    _("Treated since"),
    _("High grade and cancers confirmed on these dates that have been treated, on any day."))
TREATMENTS_STARTED = Indicator(
    _("Treatments started"),
    _("High grade and cancers first treated on these dates, whenever they were found."))
RETURN_DETECTION_RATE = Indicator(
    _("Detection rate, by date done"), _(
        "High grade and cancers confirmed, divided by people scoped."),
    "percent")
RETURN_EARLY_RATE = Indicator(
    _("Early diagnosis rate, by date done"),
    _("High grade and early cancers confirmed, divided by high grade and all cancers confirmed."),
    "percent")
BIOPSY_RATE = Indicator(
    _("Biopsy rate"), _("People biopsied, divided by people scoped."), "percent")
TREATMENT_RATE = Indicator(
    _("Treatment rate"), _(
        "The share of high grade and cancers confirmed that are now treated."), "percent")
SCREENING_TARGET = Indicator(_("Screening target"), _("People to screen in the whole year."))
GASTROSCOPY_TARGET = Indicator(_("Gastroscopy target"), _("Gastroscopies in the whole year."))
EARLY_TARGET = Indicator(
    _("Early diagnosis target"), _("The rate that the programme has set for the year."), "percent")
SCREENING_COMPLETION = Indicator(
    _("Task completion: screening"),
    _("Screenings in the year to date, of the whole year's target. Only clinics with a target "
      "count."),
    "percent")
GASTROSCOPY_COMPLETION = Indicator(
    _("Task completion: gastroscopy"),
    _("Gastroscopies done in the year to date, of the whole year's target. Only clinics with a "
      "target count."),
    "percent")

# The planner's forecasts.
GASTROSCOPIES_NEEDED = Indicator(
    _("Gastroscopies needed a week"),
    _("For everyone at or above the cut-off, together with the other gastroscopies."))
CANCERS_FOUND = Indicator(
    _("Cancers found a year"), _("Expected if everyone at or above the cut-off is scoped."))
CANCERS_MISSED = Indicator(
    _("Cancers missed a year"), _("Expected among those below the cut-off, who are not scoped."))
CUT_OFF = Indicator(
    _("Scope from a score of"), _("The cut-off: everyone with this score or more is scoped."))

# The rule's accuracy, corrected for who was scoped.
AUC = Indicator(
    _("AUC"),
    _("The chance that a person with cancer scores higher than one without, with DeLong's "
      "interval."),
    "decimal", has_interval=True)
SENSITIVITY = Indicator(
    _("Sensitivity"), _("The share of all cancers that test positive."),
    "percent", has_interval=True)
SPECIFICITY = Indicator(
    _("Specificity"), _("The share of people without cancer who test negative."),
    "percent", has_interval=True)
PPV = Indicator(
    _("Positive predictive value"), _("The share of those who test positive who have cancer."),
    "percent", has_interval=True)
# fmt: on
