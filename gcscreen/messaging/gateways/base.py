from typing import NamedTuple, Protocol

from gcscreen.messaging.domain.wording import Message
from gcscreen.messaging.models import State

TIMEOUT_SECONDS: float = 10


class Answer(NamedTuple):
    state: State
    # The gateway's code, and never its message, which may quote a number or a key.
    code: str = ""


NO_ANSWER = Answer(State.UNKNOWN)


class Gateway(Protocol):
    name: str

    def obstacle(self, message: Message) -> str:
        """Why it cannot send this one, if that is known without trying."""

    def send(self, message: Message) -> Answer:
        """Ask once. No request is ever repeated, because the first may have arrived."""
