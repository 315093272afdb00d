"""The key that entries are sealed to. It survives if either the database or the secret key does."""

import time

from django.utils.crypto import salted_hmac

from gcscreen.clinics.models import Clinic, Staff
from gcscreen.outreach.domain.sealing import Key, Opened, Ticket
from gcscreen.outreach.models import SealingKey


def site_key() -> Key:
    stored, _is_new = SealingKey.objects.get_or_create(
        pk=1, defaults={"secret": _from_secret_key()}
    )
    return Key(stored.secret)


def ticket_for(staff: Staff, clinic: Clinic) -> str:
    return site_key().sign(Ticket(staff.pk, staff.username, clinic.code, time.time()))


def open_entry(sealed: bytes) -> Opened | None:
    """The second key is for a secret key that was put back only after a restore."""
    return site_key().open(sealed) or Key(_from_secret_key()).open(sealed)


def _from_secret_key() -> str:
    # 31 bytes are always below the order of the curve.
    return salted_hmac("outreach key", "", algorithm="sha256").digest()[:31].hex()
