"""How well a score tells who will have the event before a horizon.

Cases have it strictly before the horizon, and controls are still followed after it. A case counts
for its step in the Kaplan-Meier curve. That equals weighting by the Kaplan-Meier chance of being
uncensored, and carries over to late entry and to weights that change with time.
"""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from scoring.development.cox.follow_up import FollowUp, RiskSets
from scoring.development.progress import Progress, silent
from scoring.evaluation import Counts, Difference, Estimate, Figure, RocCurve, Withheld
from scoring.evaluation.classification import shares
from scoring.evaluation.counts import Flags, Floats, divide
from scoring.evaluation.figures import z_test
from scoring.evaluation.resampling import SAMPLES, summarise
from scoring.evaluation.roc import Ranking
from scoring.problems import Problem

MEASURES = ("auc", "sensitivity", "specificity", "ppv", "npv")


@dataclass(frozen=True)
class Discrimination:
    figures: dict[str, Figure]
    curve: RocCurve
    against_baseline: Difference | Withheld | None


class Horizon:
    def __init__(self, follow_up: FollowUp, time: float) -> None:
        self.follow_up, self.time = follow_up, time
        self._sets = RiskSets(follow_up, time)
        self._controls = (follow_up.start <= time) & (time < follow_up.stop)

    @property
    def is_usable(self) -> bool:
        return bool(self._sets.cases.any() and self._controls.any())

    def outcomes(self, weight: Floats) -> Counts:
        """The share of the cohort that each row stands for, as a case or as a control."""
        sets = self._sets
        at_risk = sets.at_risk(weight)
        survival = np.append(1, np.cumprod(1 - divide(sets.events(weight), at_risk)))
        cases, controls = np.zeros_like(weight), weight * self._controls
        cases[sets.cases] = weight[sets.cases] * divide(survival[:-1], at_risk)[sets.time_of_case]
        return Counts.of(cases, divide(controls, controls.sum()) * survival[-1])


def discriminate(
    horizon: Horizon,
    tests: dict[str, tuple[Floats, Flags]],
    seed: int = 0,
    progress: Progress = silent,
    samples: int = SAMPLES,
) -> dict[str, Discrimination]:
    """Measures each test: a score, and who it calls positive. Intervals resample people.

    The others are compared with the test named `baseline`, if there is one.
    """
    if not horizon.is_usable:
        message = _("The horizon %(time)g needs an event before it and someone followed beyond it.")
        raise Problem(message % {"time": horizon.time})
    follow_up, random = horizon.follow_up, np.random.default_rng(seed)
    rankings = {name: Ranking(score) for name, (score, _positive) in tests.items()}

    def measure(counts: Counts) -> dict[str, list[Floats]]:
        return {
            name: [
                rankings[name].area(counts.cases, counts.controls),
                *(shares(counts, positive)[measure].value for measure in MEASURES[1:]),
            ]
            for name, (_score, positive) in tests.items()
        }

    draws, people = [], follow_up.people
    for done in range(samples):
        copies = np.bincount(random.integers(people, size=people), minlength=people)
        draws.append(measure(horizon.outcomes(follow_up.weight * copies[follow_up.person])))
        progress(_("Bootstrap"), done + 1, samples)
    counts = horizon.outcomes(follow_up.weight)
    observed = measure(counts)
    spread = {name: np.array([draw[name] for draw in draws]).T for name in tests}

    def against_baseline(name: str) -> Difference | Withheld | None:
        if name == "baseline" or "baseline" not in tests:
            return None
        variance = np.nanvar(spread[name][0] - spread["baseline"][0], ddof=1)
        return z_test(float(observed[name][0] - observed["baseline"][0]), float(variance))

    return {
        name: Discrimination(
            dict(zip(MEASURES, map(_with_interval, observed[name], spread[name]), strict=True)),
            rankings[name].curve(counts.cases, counts.controls),
            against_baseline(name),
        )
        for name in tests
    }


def _with_interval(value: Floats, draws: Floats) -> Figure:
    interval = summarise(draws if np.isfinite(value) else draws[:0])
    if isinstance(interval, Withheld):
        return interval
    return Estimate(float(value), interval.low, interval.high)
