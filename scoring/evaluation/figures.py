"""What the evaluation returns: an estimate with its interval, or the reason there is none."""

import math
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


class Reason(StrEnum):
    TOO_FEW_VERIFIED = "too_few_verified"
    NO_CASES = "no_cases"
    NO_CONTROLS = "no_controls"
    NO_DENOMINATOR = "no_denominator"
    NO_VARIANCE = "no_variance"


@dataclass(frozen=True)
class Withheld:
    """Stands in for a figure that the data cannot support. The caller words it."""

    reason: Reason
    tier: str | None = None


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    estimate: float
    low: float
    high: float


Figure = Estimate | Withheld


@dataclass(frozen=True)
class Difference:
    """A two-sided z test of a difference from zero."""

    difference: float
    z: float
    p: float


def z_test(difference: float, variance: float) -> Difference | Withheld:
    if variance < 1e-24:
        return (
            Difference(0.0, 0.0, 1.0) if abs(difference) < 1e-12 else Withheld(Reason.NO_VARIANCE)
        )
    z = difference / math.sqrt(variance)
    return Difference(difference, z, math.erfc(abs(z) / math.sqrt(2)))


def proportion(count: float, total: float) -> Figure:
    """A share with Wilson's score interval."""
    if total <= 0:
        return Withheld(Reason.NO_DENOMINATOR)
    return wilson(float(count / total), float(total))


def wilson(share: float, size: float) -> Estimate:
    pseudo = Z_95**2 / size
    centre = (share + pseudo / 2) / (1 + pseudo)
    reach = math.sqrt(pseudo * share * (1 - share) + pseudo**2 / 4) / (1 + pseudo)
    low = 0.0 if share == 0 else centre - reach
    high = 1.0 if share == 1 else centre + reach
    return Estimate(share, low, high)
