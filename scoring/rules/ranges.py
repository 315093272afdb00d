"""A measurement as the range of values that it could be."""

from decimal import Context, Decimal
from functools import lru_cache
from typing import NamedTuple

ZERO = Decimal(0)
INFINITY = Decimal("Infinity")
# Measurements have far fewer digits, so a quotient equals a cut-off only when it truly does.
EXACT = Context(prec=80)


class Range(NamedTuple):
    low: Decimal
    high: Decimal
    low_open: bool = False
    high_open: bool = False

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def overlaps(self, other: "Range") -> bool:
        low, high, low_open, high_open = self
        return (low < other.high or (low == other.high and not (low_open or other.high_open))) and (
            other.low < high or (other.low == high and not (other.low_open or high_open))
        )

    def at_most(self, limit: Decimal) -> bool | None:
        """True or False when every possible value agrees, otherwise None."""
        if self.high <= limit:
            return True
        return False if self.low > limit or (self.low == limit and self.low_open) else None

    def at_least(self, limit: Decimal) -> bool | None:
        """True or False when every possible value agrees, otherwise None."""
        if self.low >= limit:
            return True
        return False if self.high < limit or (self.high == limit and self.high_open) else None

    def over(self, divisor: "Range") -> "Range":
        """The possible quotients of two ranges that hold no negative value."""
        if self.low == self.high and divisor.low == divisor.high:
            quotient = EXACT.divide(self.low, divisor.low)
            return Range(quotient, quotient)
        if not self.high:
            return self
        return Range(
            ZERO if divisor.high == INFINITY else EXACT.divide(self.low, divisor.high),
            EXACT.divide(self.high, divisor.low) if divisor.low else INFINITY,
            self.low_open or (divisor.high_open and bool(self.low)),
            self.high_open or divisor.low_open,
        )


ANYTHING = Range(ZERO, INFINITY, high_open=True)


@lru_cache(maxsize=65536)
def measurement(text: str | None) -> Range:
    """The range that canonical text such as `3.0` or `<=1.5` stands for; blank is anything."""
    if not text:
        return ANYTHING
    number = Decimal(text.lstrip("<>="))
    is_open = "=" not in text
    if text[0] == "<":
        return Range(ZERO, number, high_open=is_open)
    if text[0] == ">":
        return Range(number, INFINITY, is_open, high_open=True)
    return Range(number, number)


def band(
    *,
    at_least: str | None = None,
    above: str | None = None,
    at_most: str | None = None,
    below: str | None = None,
) -> Range:
    """The values between the given limits."""
    return Range(
        Decimal(at_least or above or -INFINITY),
        Decimal(at_most or below or INFINITY),
        low_open=at_least is None,
        high_open=at_most is None,
    )
