import json

import pytest
from django.test import Client

from gcscreen.api import keys


@pytest.fixture
def caller(clinic):
    """`caller("lab")` gives a function that calls the API with a new key of that role."""

    def caller(role, at=clinic):
        secret = keys.new_secret()
        client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})

        def call(path, content=None, method=None, kind="application/json"):
            data = content if isinstance(content, str | bytes) else json.dumps(content)
            method = method or ("GET" if content is None else "POST")
            return client.generic(method, f"/api/v1/{path}", data, kind)

        call.key = keys.issue(at, "Test system", role, None, secret)
        return call

    return caller


@pytest.fixture
def call(caller):
    """With a key that may make every call."""
    return caller("manager")
