"""Static files straight from the package: compressed, and cached until their content changes."""

import gzip
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest
from django.middleware.gzip import re_accepts_gzip
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return _versioned(self, name or "")


@cache
def _versioned(storage: VersionedStorage, name: str) -> str:
    path = Path(storage.path(name))
    version = f"?v={zlib.crc32(path.read_bytes()):x}" if path.is_file() else ""
    return StaticFilesStorage.url(storage, name) + version


@cache
def _compressed(path: str) -> bytes:
    return gzip.compress(Path(path).read_bytes(), mtime=0)


class AssetsMiddleware(WhiteNoiseMiddleware):
    """Each file is compressed once, and kept in memory. The package needs no build step."""

    def serve(self, static_file: Any, request: HttpRequest) -> Any:
        response = super().serve(static_file, request)
        if "v" in request.GET:
            response["Cache-Control"] = f"max-age={self.FOREVER}, public, immutable"
        patch_vary_headers(response, ["Accept-Encoding"])
        accepts = re_accepts_gzip.search(request.headers.get("Accept-Encoding", ""))
        if accepts and response.status_code == 200 and request.method == "GET":
            content = _compressed(response.file_to_stream.name)
            response.streaming_content = [content]
            response["Content-Encoding"], response["Content-Length"] = "gzip", len(content)
            response["ETag"] = f"W/{response['ETag']}"
        return response
