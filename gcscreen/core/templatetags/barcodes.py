"""Code 128 barcodes, drawn in the page so that they print sharply at any size."""

import re

from barcode import Code128
from django import template
from django.utils.html import format_html

register = template.Library()
# The blank that a scanner needs on each side, in widths of the narrowest bar.
QUIET_ZONE = 10
# Two dots of a label printer at 203 to the inch, and three at 300.
NARROWEST_BAR_MM = 0.25


class _Code128(Code128):
    def _try_to_optimize(self, encoded: list[int]) -> list[int]:
        """The library takes a leading 99 for a change of code set, and drops both digits."""
        return encoded if self.code.startswith("99") else super()._try_to_optimize(encoded)


@register.simple_tag
def barcode(text: str) -> str:
    """CSS may size `.barcode`. Text that Code 128 cannot hold draws nothing."""
    if not (text and text.isascii() and text.isprintable()):
        return ""
    (modules,) = _Code128(text).build()
    bars = "".join(
        f"M{QUIET_ZONE + bar.start()} 0h{len(bar[0])}v1h-{len(bar[0])}z"
        for bar in re.finditer("1+", modules)
    )
    width = len(modules) + 2 * QUIET_ZONE
    return format_html(
        '<svg class="barcode" role="img" aria-label="{}" width="{}mm" height="9mm"'
        ' viewBox="0 0 {} 1" preserveAspectRatio="none"><path d="{}"/></svg>',
        text,
        width * NARROWEST_BAR_MM,
        width,
        bars,
    )
