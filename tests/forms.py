"""Sending a page's form as a browser would."""

import json

from django.urls import reverse

from gcscreen.followup.domain import as_shown, usual_units
from tests.people import record_of


def opened(client, name, *args):
    """What the form on this page holds when it opens."""
    form = client.get(reverse(name, args=args)).context["form"]
    values = {field.name: field.value() for field in form}
    if "seen" in values and not isinstance(values["seen"], str | list):
        values["seen"] = json.dumps(values["seen"])
    return {name: value for name, value in values.items() if value is not None}


def send(client, name, screening, /, **typed):
    return client.post(
        reverse(name, args=[screening.pk]), opened(client, name, screening.pk) | typed
    )


def save(client, name, screening, /, **typed):
    response = send(client, name, screening, **typed)
    assert response.status_code == 302, errors(response)
    screening.refresh_from_db()
    return screening


def accept(client, *screenings):
    """Tick these in a list of decisions that was shown just now, and accept them together."""
    units = usual_units({each.clinic for each in screenings})
    shown = [as_shown(record_of(each), each.pk, units.get(each.clinic_id)) for each in screenings]
    return client.post(reverse("accept_in_bulk"), {"chosen": shown})


def errors(response):
    return {name: " ".join(messages) for name, messages in response.context["form"].errors.items()}


def confirmed(response, name):
    """The tick in the box that a form has just asked for."""
    return {name: response.context["form"].fields[name].choices[0][0]}
