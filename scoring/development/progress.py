"""How a fit says how far it has got."""

from collections.abc import Callable

# Takes the step's name, how much of the step is done, and its total.
Progress = Callable[[str, int, int], None]


def silent(step: str, done: int, total: int) -> None:
    """Shows no progress."""
