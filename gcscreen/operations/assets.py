"""Static files straight from the package: compressed, and cached until their content changes."""

import zlib
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest
from django.middleware.gzip import GZipMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware


@cache
def _version(path: Path) -> str:
    return f"?v={zlib.crc32(path.read_bytes()):x}" if path.is_file() else ""


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(name) + _version(Path(self.path(name or "")))


class AssetsMiddleware(WhiteNoiseMiddleware):
    def serve(self, static_file: Any, request: HttpRequest) -> Any:
        response = super().serve(static_file, request)
        if "v" in request.GET:
            response["Cache-Control"] = f"max-age={self.FOREVER}, public, immutable"
        if response.status_code == 200 and request.method == "GET":
            return GZipMiddleware(self.get_response).process_response(request, response)
        return response
