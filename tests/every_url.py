"""The rules of tests/access, gathered."""

import pkgutil
from importlib import import_module
from types import SimpleNamespace

from django.urls import reverse

import tests.access

RULES = {
    name: rule
    for module in pkgutil.iter_modules(tests.access.__path__)
    if not module.name.startswith("test_")
    for name, rule in getattr(import_module(f"tests.access.{module.name}"), "URLS", {}).items()
}


def page_urls(screening):
    """By name, each address outside the API that staff can GET."""
    world = SimpleNamespace(clinic=screening.clinic, screening=screening)
    return {
        name: reverse(name, args=rule.args(world))
        for name, rule in RULES.items()
        if rule.post is None and name != "first_run" and not name.startswith("api:")
    } | {"export": reverse("export")}
