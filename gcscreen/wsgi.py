"""The site, for `serve` or any other WSGI server."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gcscreen.settings")
os.umask(0o077)
application = get_wsgi_application()
