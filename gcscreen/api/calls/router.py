"""The one router, since an address that takes two methods cannot be shared between routers."""

from functools import partial
from typing import Any

from django.utils.translation import gettext_noop
from ninja import Router

router = Router()
IN_ORDER = gettext_noop(
    "Answers for each record, in order. A refused one does not stop the others."
)


def under(heading: str, method: str) -> Any:
    """A decorator for calls, which the reference lists under this heading."""
    return partial(getattr(router, method), tags=[heading])
