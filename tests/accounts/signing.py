"""What a person does to sign in."""

import base64
import hmac
import time

from django.test import Client
from django.urls import reverse

from tests.people import PASSWORD, force_sign_in

NEW_PASSWORD = "plum kettle orbit lantern"
CHOSEN = {"new": NEW_PASSWORD, "again": NEW_PASSWORD}


def attempt(client, staff, password=PASSWORD, **extra):
    sent = {"username": staff.username, "password": password, **extra}
    return client.post(reverse("sign_in"), sent)


def client_of(staff):
    client = Client()
    force_sign_in(client, staff)
    return client


def is_signed_in(client):
    return client.get(reverse("my_account")).status_code == 200


def app_code(key, at=None):
    """RFC 6238, written apart from the library that the product uses."""
    step = int(time.time() if at is None else at) // 30
    digest = hmac.digest(base64.b32decode(key.replace(" ", "")), step.to_bytes(8), "sha1")
    start = digest[-1] & 15
    return f"{(int.from_bytes(digest[start : start + 4]) & 0x7FFFFFFF) % 10**6:06d}"


def set_up_app(client, password=PASSWORD):
    """Gives the app's key and the recovery codes."""
    key = client.get(reverse("set_up_app")).context["key"]
    sent = {"code": app_code(key), "current": password}
    return key, client.post(reverse("set_up_app"), sent, follow=True).context["codes"]
