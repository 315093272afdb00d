"""The one router, since an address that takes two methods cannot be shared between routers."""

from functools import partial
from typing import Any

from ninja import Router

router = Router()


def under(heading: str, method: str) -> Any:
    """A decorator for calls, which the reference lists under this heading."""
    return partial(getattr(router, method), tags=[heading])
