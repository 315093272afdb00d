"""Bars that are part of the page: they need no script, they print, and each is a link.

They are SVG because the content security policy allows no style attribute to give a width.
"""

from collections.abc import Mapping
from html import escape

from gcscreen.reports.domain.figures import LEAST_FOR_A_RATE
from gcscreen.reports.presenters.values import Value
from scoring import options
from scoring.rules.rule import Rule

# A narrower part of a bar has no room for its number.
_LEAST_LABELLED = 0.13


def with_bar(value: Value, longest: float, tone: str = "plain") -> Value:
    """The number, after a bar of that length. A line across the bar shows its interval."""
    scale = 1 / longest if longest else 0
    shapes = f'<rect width="{(value.number or 0) * scale:.1%}" height="100%"/>'
    if ends := value.interval:
        shapes += (
            f'<line x1="{ends.low * scale:.1%}" x2="{ends.high * scale:.1%}" y1="50%" y2="50%"/>'
        )
    bar = _linked(value.parts[0].url if value.parts else value.url, shapes, tone)
    picture = f'<svg aria-hidden="true">{bar}</svg>'
    return value._replace(drawing=f'<span class="measured">{picture}<b>{value.link()}</b></span>')


def stacked(counts: Mapping[str, Value], labels: Mapping[str, str], rule: Rule | None) -> Value:
    """A part for each tier, in its colour. The rule is given where it must be named."""
    whole, start, parts, words = sum(each.number or 0 for each in counts.values()), 0.0, [], []
    for tier, count in counts.items():
        if not count.number:
            continue
        share = count.number / whole
        shown = f"{share:.0%}" if whole >= LEAST_FOR_A_RATE else count.text
        words.append(f"{labels[tier]} {count.text}")
        shapes = f"<title>{escape(words[-1])}</title>"
        shapes += f'<rect x="{start:.1%}" width="{share:.1%}" height="100%"/>'
        if share >= _LEAST_LABELLED:
            shapes += f'<text x="{start + share / 2:.1%}" y="50%">{shown}</text>'
        parts.append(_linked(count.url, shapes, tier))
        start += share
    name = str(options.RULES[rule.code]) if rule else ""
    text = f"{name} {', '.join(words)}".strip()
    label = f'<small title="{escape(name)}">{rule.code.upper()}</small>' if rule else ""
    picture = f'<svg aria-hidden="true">{"".join(parts)}</svg>'
    spoken = f'<span class="visually-hidden">{escape(text)}</span>'
    return Value(text, drawing=f'<span class="tier-bar">{picture}{label}{spoken}</span>')


def _linked(url: str, shapes: str, tone: str) -> str:
    """The Tab key skips it, because a number here or on the place's page has the same link."""
    link = f' href="{escape(url)}" tabindex="-1"' if url else ""
    return f'<a class="tone-{tone}"{link}>{shapes}</a>'
