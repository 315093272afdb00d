"""What someone can do with a screening: the step that is due, those likely with it, the rest."""

from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.views.entries import PAGES as ENTRY_PAGES
from gcscreen.laboratory.tubes.services import may_draw
from gcscreen.laboratory.tubes.views import PAGES as TUBE_PAGES
from gcscreen.screening.queries.lookup import may
from gcscreen.screening.urls import PAGES as RECORD_PAGES
from scoring.rules import blood
from scoring.rules.findings import NEOPLASIA

_PAGES = ENTRY_PAGES | RECORD_PAGES | TUBE_PAGES


class Guide(NamedTuple):
    # What to do. Before a decision there is none, and the rule's own sentence leads.
    sentence: Any
    # Pages that do it, of which the first that the actor may use is due.
    done_by: tuple[str, ...]
    likely: tuple[str, ...]


class Link(NamedTuple):
    label: Any
    url: str


_CHASING = ("call", "referral", "gastroscopy", "close", "hand_back")
# fmt: off
_GUIDES = {
    "answers": Guide(None, ("correct",), ("blood", "decide", "call")),
    "blood": Guide(None, ("draw_blood", "blood"), ("blood", "decide", "call", "close")),
    "repeat_blood": Guide(
        None, ("draw_blood", "repeat_blood", "blood"), ("repeat_blood", "decide", "call", "close")),
    "decision": Guide(None, ("decide", "book"), ("book", "blood", "call")),
    "plan": Guide(_("A clinician needs to set the next step."), ("plan",), ("decide", "call")),
    "to_book": Guide(_("Book the gastroscopy."), ("book",), _CHASING),
    "booked": Guide(
        _("The gastroscopy is booked."), ("gastroscopy", "referral"), ("book", "referral", "call")),
    "missed": Guide(_("Call the patient and book the gastroscopy again."), ("book",), _CHASING),
    "report": Guide(_("Record the gastroscopy."), ("gastroscopy",), ("call",)),
    "pathology": Guide(_("Enter the pathology when it comes."), ("pathology",), ("call",)),
    "treatment": Guide(_("Arrange treatment."), ("treatment",), ("call",)),
    "recall_gastroscopy": Guide(
        _("Recall for gastroscopy when it is due."), (), ("book", "call", "plan")),
    "recall_screening": Guide(
        _("Screen again when it is due."), (), ("screen_again", "call", "plan")),
    "closing": Guide(
        _("A clinician needs to confirm that follow-up ends."), ("close",), ("reopen",)),
    "closed": Guide(_("Follow-up of this screening has ended."), (), ("reopen", "consent")),
}
_WHEN_DUE = {
    "recall_gastroscopy": Guide(_("The recall gastroscopy is due."), ("book",), _CHASING),
    "recall_screening": Guide(
        _("The next screening is due."), ("screen_again",), ("call", "close")),
}
_PASSED = _GUIDES["booked"]._replace(
    sentence=_("The appointment has passed. Record what happened."))
_TESTED_ONCE = Guide(_("No gastroscopy or further screening is due."), (), ("decide", "call"))
# Step and page: a label that says more there than the page's title.
_LABELS = {
    ("answers", "correct"): _("Enter the missing answers"),
    ("closing", "close"): _("Confirm the closure"),
    ("closing", "reopen"): _("Keep it open"),
    ("booked", "book"): _("Change the appointment"),
}
_GROUPS = {
    _("Screening"): ("draw_blood", "blood", "repeat_blood", "screen_again"),
    _("Follow-up"): (
        "decide", "book", "referral", "call", "plan", "hand_back", "close", "reopen"),
    _("Findings"): ("gastroscopy", "pathology", "treatment", "interval_cancer"),
    _("Patient"): (
        "consent", "further_ids", "merge", "link", "unlink", "move", "transfer", "erase"),
}
# fmt: on


class Actions:
    def __init__(self, actor: Actor, followup: FollowUp) -> None:
        guide = _guide(followup)
        self.sentence = guide.sentence
        self.links = {
            name: Link(
                _LABELS.get((followup.step.name, name), _PAGES[name].title),
                reverse(name, args=[followup.screening.id]),
            )
            for name in _applicable(actor, followup)
            if may(actor, _PAGES[name].needs, followup.patient, followup.screening)
        }
        self.due_name = next((name for name in guide.done_by if name in self.links), "")
        left = dict(self.links)

        def take(*names: str) -> list[Link]:
            return [left.pop(name) for name in names if name in left]

        self.due = left.pop(self.due_name, None)
        is_tested = followup.screening.has_whole_panel
        likely = (name for name in guide.likely if name != "blood" or not is_tested)
        self.likely = take("acknowledge", *likely, "correct")
        self.others = [
            (title, links) for title, names in _GROUPS.items() if (links := take(*names))
        ]


def _guide(followup: FollowUp) -> Guide:
    step, due = followup.step.name, followup.step.due
    if followup.step.reason == "tested_once":
        return _TESTED_ONCE
    if due and step in _WHEN_DUE and due <= followup.today:
        return _WHEN_DUE[step]
    return _PASSED if due and step == "booked" and due < followup.today else _GUIDES[step]


def _applicable(actor: Actor, followup: FollowUp) -> list[str]:
    state, is_editable = followup.state, not followup.patient.is_erased
    has_other_clinics = Clinic.objects.exclude(pk=followup.patient.clinic.pk).exists()
    applies = {
        "draw_blood": followup.may_contact and may_draw(followup.patient, followup.screening),
        "blood": is_editable,
        "repeat_blood": is_editable and blood.has_blood(followup.screening.inputs),
        "correct": is_editable,
        "decide": followup.step.name not in ("pathology", "treatment", "closing")
        and (followup.may_contact or not followup.is_closed),
        "acknowledge": state.is_changed and followup.step.name != "decision",
        "book": followup.may_book,
        "referral": state.has_open_referral,
        "call": followup.may_contact,
        "gastroscopy": True,
        "pathology": state.exams,
        "treatment": state.diagnosis in NEOPLASIA,
        "plan": followup.may_plan,
        "interval_cancer": not state.cancer_date,
        "screen_again": is_editable,
        "hand_back": state.unit_id
        and actor.can(Can.CONTACT, state.unit_id)
        and not followup.is_closed,
        "close": not followup.is_closed
        and (not state.proposed_closure or actor.can(Can.DECIDE, followup.patient.clinic.pk)),
        "reopen": followup.may_reopen,
        "consent": is_editable,
        "further_ids": is_editable,
        "merge": is_editable,
        "move": is_editable,
        "transfer": is_editable and has_other_clinics,
        "link": is_editable and has_other_clinics,
        "unlink": is_editable and followup.patient.elsewhere.records,
        "erase": is_editable,
    }
    if state.is_in_error:
        applies = {name: applies[name] for name in ("reopen", "screen_again", "merge", "erase")}
    return [name for name, does_apply in applies.items() if does_apply]
