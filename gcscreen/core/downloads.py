from django.http import HttpResponse
from django.utils.http import content_disposition_header

_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def attachment(name: str, content: str | bytes) -> HttpResponse:
    """A file that the browser saves. The end of its name gives its type."""
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, _TYPES[name.rpartition(".")[2]], headers=headers)
