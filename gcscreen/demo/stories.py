"""What happens to a synthetic person after screening. Every share and delay here is invented."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import takewhile
from random import Random
from typing import Any, cast

from gcscreen.demo import endoscopy
from gcscreen.screening.domain.codes import ReferralStatus
from gcscreen.screening.domain.entries import KINDS
from gcscreen.screening.domain.entries.base import Dated
from gcscreen.screening.domain.entries.decisions import Referral
from gcscreen.screening.services.changes import Noted
from scoring.rules.assessment import FOR_GASTROSCOPY, OUTSIDE_THE_RULE

_SEEN = {
    "normal_or_non_atrophic": 66, "atrophic_gastritis": 22, "reflux_oesophagitis": 7,
    "gastric_polyp": 3, "gastric_ulcer": 1, "duodenal_ulcer": 1,
}  # fmt: skip
_VIENNA = {"1": 930, "2": 10, "3": 52, "4.1": 8}


class Story:
    """Entries in date order. It runs on past today."""

    def __init__(
        self,
        random: Random,
        start: date,
        recommendation: str,
        has_cancer: bool,
        unit: int | None,
        books: float,
    ) -> None:
        """`unit` is the clinic that does this one's gastroscopies, if it is another.

        `books` is the share who make an appointment when their score refers them.
        """
        self.random, self.day, self.unit, self.books = random, start, unit, books
        self.recommendation, self.has_cancer = recommendation, has_cancer

    def __iter__(self) -> Iterator[Noted]:
        chance = self.random.random
        is_advised = self.recommendation in FOR_GASTROSCOPY
        refers = is_advised or chance() < (0.09 if self.recommendation == "no_referral" else 0.9)
        overrides = refers and self.recommendation == "no_referral"
        where = {"unit": self.unit} if refers and self.unit else {}
        decision = self._after(0, 5, "decision", refer=refers, overrides=overrides, **where)
        yield decision._replace(note="Synthetic reason" if refers and not is_advised else "")
        if not refers:
            if self.has_cancer and chance() < 0.15:
                yield self._after(200, 700, "interval_cancer", **self._cancer(0.1))
                yield self._after(7, 30, "treatment", treatment="surgery")
            elif self.recommendation != "no_referral":
                yield self._plan("screening")
        elif is_advised and self.recommendation != "urgent" and chance() > self.books:
            yield from self._stays_away()
        elif chance() < 0.05:
            yield self._after(2, 20, "referral", status="declined")
            yield self._plan("screening")
        else:
            yield from self._referral()

    def until(self, today: date) -> tuple[Noted, ...]:
        told = ((noted, cast(Dated, noted.content).on) for noted in self)
        return tuple(noted for noted, _on in takewhile(lambda each: each[1] <= today, told))

    def _stays_away(self) -> Iterator[Noted]:
        if self.random.random() < 0.6:
            yield self._after(2, 30, "referral", status="declined")
            yield self._plan("screening")
        else:
            yield self._after(5, 20, "call", outcome="no_answer")
            yield self._after(20, 70, "closure", reason="unreachable")

    def _referral(self) -> Iterator[Noted]:
        while True:
            is_urgent = self.recommendation == "urgent"
            booked = self.day + timedelta(self.random.randint(1, 3 if is_urgent else 14))
            self.day = booked + timedelta(self.random.randint(2, 7 if is_urgent else 35))
            yield Noted(Referral(on=booked, status=ReferralStatus.BOOKED, appointment=self.day))
            if self.random.random() > 0.14:
                break
            yield self._after(0, 0, "referral", status="missed")
            yield self._after(2, 9, "call", outcome="no_answer", next=str(self.day + timedelta(14)))
            if self.random.random() < 0.4:
                yield self._after(20, 60, "closure", reason="unreachable")
                return
            yield self._after(0, 0, "call", outcome="agreed")
        yield from self._gastroscopy()

    def _gastroscopy(self) -> Iterator[Noted]:
        seen = "suspected_cancer" if self.has_cancer else self._pick(_SEEN)
        vienna = "5" if self.has_cancer else self._pick(_VIENNA)
        report = endoscopy.report(self.random, seen, has_neoplasia=vienna != "1")
        yield self._after(0, 0, "gastroscopy", **report)
        cancer = self._cancer(0.4) if self.has_cancer else {}
        if report["biopsies"]:
            yield self._pathology(seen, vienna, cancer)
        if report["has_lesion"] and vienna not in ("1", "2"):
            is_advanced = cancer.get("cancer_stage") == "advanced"
            yield self._after(
                10, 45, "treatment", treatment="surgery" if is_advanced else "endoscopic"
            )
        elif vienna != "1" and not report["has_lesion"]:
            repeat = endoscopy.report(self.random, "normal_or_non_atrophic", has_neoplasia=False)
            yield self._after(14, 60, "gastroscopy", **repeat | {"biopsies": []})
        elif (
            report["has_lesion"]
            or not report["complete"]
            or self.recommendation in OUTSIDE_THE_RULE
        ):
            yield self._plan("gastroscopy")

    def _pathology(self, seen: str, vienna: str, cancer: dict[str, str]) -> Noted:
        is_atrophic = seen == "atrophic_gastritis" or vienna != "1"
        found: dict[str, Any] = {"number": f"SYN-P{self.random.randrange(10**6):06d}", **cancer}
        for site in ("antrum", "corpus"):
            found[f"atrophy_{site}"] = atrophy = self.random.choice((0, 1, 1, 2, 3)) * is_atrophic
            found[f"metaplasia_{site}"] = atrophy * (self.random.random() < 0.25)
        if cancer:
            is_early = cancer["cancer_stage"] == "early"
            found["tumour"] = "T1b" if is_early else self.random.choice(("T2", "T3"))
        return self._after(3, 12, "pathology", exam=self.day, vienna=vienna, **found)

    def _cancer(self, early_share: float) -> dict[str, str]:
        return {
            "cancer_stage": "early" if self.random.random() < early_share else "advanced",
            "cancer_site": self._pick({"junctional": 1, "non_junctional": 8}),
            "lauren_type": self._pick({"intestinal": 6, "diffuse": 3, "mixed": 1}),
        }

    def _plan(self, action: str) -> Noted:
        return self._after(1, 15, "plan", action=action, due=str(self.day + timedelta(730)))

    def _pick(self, weights: dict[str, int]) -> str:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _after(self, soonest: int, latest: int, kind: str, **data: Any) -> Noted:
        self.day += timedelta(self.random.randint(soonest, latest))
        return Noted(KINDS[kind].checked({"on": self.day, **data}))
