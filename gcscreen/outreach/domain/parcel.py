"""Sealed entries on their way to the site, over the network or in a file."""

from typing import Literal

import msgspec
from django.utils.translation import gettext as _

from scoring.problems import Problem, check_limit

MOST_ENTRIES = 1000
# A full entry takes about 2,000 characters.
MOST_BYTES = MOST_ENTRIES * 10_000


class Parcel(msgspec.Struct, frozen=True):
    format: Literal["gcscreen outreach 1"]
    entries: list[bytes]
    # What the device's clock says now, in seconds since 1970. A file has none.
    now: float | None = None


def read(data: bytes) -> Parcel:
    """Raises Problem."""
    check_limit(len(data), MOST_BYTES, _("An outreach file has at most %(limit)s bytes."))
    try:
        parcel = msgspec.json.decode(data.decode("utf-8-sig"), type=Parcel)
    except (UnicodeDecodeError, msgspec.DecodeError, RecursionError) as error:
        message = _("This is not a whole outreach file. Save it again on the device.")
        raise Problem(message) from error
    message = _("An outreach file has at most %(limit)s entries.")
    check_limit(len(parcel.entries), MOST_ENTRIES, message)
    return parcel
