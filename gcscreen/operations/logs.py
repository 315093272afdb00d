import logging
import traceback

from gcscreen.core.faults import causes, code_of


class PrivateFormatter(logging.Formatter):
    """Says what failed and where, and leaves out whatever could quote a patient or a secret link.

    That is every exception's message, every address, and the arguments of libraries' messages.
    """

    def format(self, record: logging.LogRecord) -> str:
        heading = f"{self.formatTime(record)} {record.levelname} {record.name}"
        lines = [f"{heading}: {_message(record)}"]
        for error in causes(record.exc_info[1] if record.exc_info else None):
            lines.append(f"  {type(error).__name__} {code_of(error)}".rstrip())
            for frame, number in traceback.walk_tb(error.__traceback__):
                lines.append(f"    {frame.f_code.co_filename}:{number} {frame.f_code.co_name}")
        return "\n".join(lines)


def _message(record: logging.LogRecord) -> str:
    if request := getattr(record, "request", None):
        match = getattr(request, "resolver_match", None)
        return (
            f"{getattr(record, 'status_code', '')} from {match.view_name if match else 'no page'}"
        )
    if record.name.startswith("gcscreen."):
        return record.getMessage()
    return "failed" if record.exc_info else str(record.msg)
