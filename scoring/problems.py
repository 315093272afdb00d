from django.utils.functional import Promise


class Problem(ValueError):
    """Input that cannot be used: the cause in the user's words, and the field at fault."""

    def __init__(self, message: str | Promise, field: str = "") -> None:
        super().__init__(str(message))
        self.field = field

    @property
    def with_field(self) -> str:
        return f"{self.field}: {self}" if self.field else str(self)


def check_limit(amount: int, limit: int, message: str) -> None:
    if amount > limit:
        raise Problem(message % {"limit": f"{limit:,}"})
