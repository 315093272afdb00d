"""Opening what static/js/outreach/seal.js has sealed, with HPKE (RFC 9180) in its base mode.

Devices and files may hold an entry for years. Never change this format; add another.
"""

from base64 import b64encode
from functools import cached_property
from typing import NamedTuple

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.core import signing

SUITE = hpke.Suite(hpke.KEM.P256, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
INFO = b"gcscreen outreach 1"


class Ticket(msgspec.Struct, frozen=True):
    """Who opened the page. After a restore, a user's ID alone may belong to someone else."""

    staff_id: int
    username: str
    clinic_code: str
    # Seconds since 1970, by the server's clock.
    issued: float


class Contents(msgspec.Struct, frozen=True):
    ticket: str
    # Seconds since 1970, by the device's clock.
    taken: float
    # As a browser sends a form.
    form: str
    # The one that the page was in.
    language: str = ""


class Opened(NamedTuple):
    contents: Contents
    # None if this site did not sign it.
    ticket: Ticket | None


class Key:
    def __init__(self, secret: str) -> None:
        """`secret` is a hexadecimal number below the order of the curve."""
        self._secret = secret

    @cached_property
    def private(self) -> ec.EllipticCurvePrivateKey:
        return ec.derive_private_key(int(self._secret, 16), ec.SECP256R1())

    @property
    def public(self) -> str:
        point = self.private.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        return b64encode(point).decode()

    def sign(self, ticket: Ticket) -> str:
        return self._signer.sign_object(msgspec.to_builtins(ticket))

    def open(self, sealed: bytes) -> Opened | None:
        """None if it is damaged, or was sealed to another key."""
        try:
            contents = msgspec.json.decode(SUITE.decrypt(sealed, self.private, INFO), type=Contents)
        except (InvalidTag, ValueError, msgspec.DecodeError):
            return None
        try:
            ticket = msgspec.convert(self._signer.unsign_object(contents.ticket), Ticket)
        except signing.BadSignature:
            ticket = None
        return Opened(contents, ticket)

    @property
    def _signer(self) -> signing.Signer:
        return signing.Signer(key=self._secret, salt="outreach ticket")
