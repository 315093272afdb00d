"""What a device would seal and send, made with the server's own library."""

import json
import time
from base64 import b64decode, b64encode
from urllib.parse import urlencode

from cryptography.hazmat.primitives.asymmetric import ec
from django.urls import reverse

from gcscreen.outreach.domain.sealing import INFO, SUITE
from gcscreen.outreach.services import held
from gcscreen.screening.models import WaitingRow
from gcscreen.screening.services.changes import Change
from scoring.problems import Problem
from tests.people import resident_id

VISIT = {
    "name": "Zhang Wei",
    "national_id": resident_id(),
    "consent": "yes",
    "symptoms": "none",
    "exclusions": "none",
    "acid_suppressant": "no",
    "pickled_food": "regular",
    "fried_food": "occasional",
    "specimen_id": "T-1",
    "fasting": "yes",
}


class Device:
    """It has opened the outreach page, as whoever the client is signed in as."""

    def __init__(self, client):
        self.site = client.get(reverse("outreach")).context["script"]

    def seal(self, taken=None, page_in="en", **values):
        form = urlencode(VISIT | values, doseq=True)
        contents = {"ticket": self.site["ticket"], "taken": taken or time.time(), "form": form}
        contents["language"] = page_in
        key = ec.EllipticCurvePublicKey.from_encoded_point(
            ec.SECP256R1(), b64decode(self.site["key"])
        )
        return b64encode(SUITE.encrypt(json.dumps(contents).encode(), key, INFO)).decode()


def parcel(*entries, **more):
    return json.dumps({"format": "gcscreen outreach 1", "entries": entries, **more})


def send(client, *entries, now=None):
    body = parcel(*entries, now=now or time.time())
    return client.post(reverse("outreach_send"), body, "application/json").json()["fates"]


def held_row(clinic):
    change = Change(clinic.pk, {"name": "Li Na", "sex": "female"}, by_hand=True)
    held.add(None, change, change.values, Problem("This person may be registered already."))
    return WaitingRow.objects.latest("id")
