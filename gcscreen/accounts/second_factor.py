"""Authenticator apps and recovery codes."""

import time
import unicodedata
from base64 import b32encode
from typing import Any

from django.conf import settings
from django.db import transaction
from django_otp.oath import TOTP
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Staff

# Set in a session that has shown a code.
PASSED = "second_factor"
RECOVERY_CODES = 10


def is_required(actor: Actor) -> bool:
    return actor.can_anywhere(Can.ADMINISTER) and not settings.DEMO


def is_owed(request: Any) -> bool:
    return is_required(request.actor) and not request.session.get(PASSED)


def has_app(staff: Staff) -> bool:
    return TOTPDevice.objects.filter(user=staff).exists()


def tidy(code: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code).lower()))


@transaction.atomic
def accepts(staff: Staff, code: str) -> bool:
    """Use up a code from the app, or a recovery code."""
    code = tidy(code)
    kind = TOTPDevice if len(code) == 6 else StaticDevice
    device = kind.objects.select_for_update().filter(user=staff).first()
    return bool(device and device.verify_token(code))


def proves(device: TOTPDevice, code: str) -> bool:
    """Whether the app shows the codes of a device that is not yet saved."""
    totp, code = TOTP(device.bin_key), tidy(code)
    totp.time = time.time()
    if not (code.isdecimal() and totp.verify(int(code), device.tolerance)):
        return False
    device.last_t = totp.t()
    return True


def key_to_type(device: TOTPDevice) -> str:
    key = b32encode(device.bin_key).decode()
    return " ".join(key[start : start + 4] for start in range(0, len(key), 4))


def add_app(device: TOTPDevice) -> None:
    remove_app(device.user)
    device.save()
    renew_recovery_codes(device.user)


def remove_app(staff: Staff) -> None:
    TOTPDevice.objects.filter(user=staff).delete()
    StaticDevice.objects.filter(user=staff).delete()


def renew_recovery_codes(staff: Staff) -> None:
    StaticDevice.objects.filter(user=staff).delete()
    device = StaticDevice.objects.create(user=staff, name="recovery")
    StaticToken.objects.bulk_create(
        StaticToken(device=device, token=StaticToken.random_token()) for _ in range(RECOVERY_CODES)
    )


def recovery_codes(staff: Staff) -> list[str]:
    tokens = StaticToken.objects.filter(device__user=staff).values_list("token", flat=True)
    return [f"{token[:4]}-{token[4:]}" for token in tokens.order_by("pk")]
