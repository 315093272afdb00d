"""Settings that are safe with no configuration. docs/running-a-site.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
from django.http.request import split_domain_port

from gcscreen.core.data_folder import secret_key
from gcscreen.core.environment import database, public_url

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout keeps them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = Path(
    os.getenv("GCSCREEN_DATA_DIR", "") or platformdirs.user_data_dir("gcscreen", appauthor=False)
).resolve()
BACKUP_DIR = Path(os.getenv("GCSCREEN_BACKUP_DIR", "") or DATA_DIR / "backups").resolve()

DEBUG = False
DEMO = False
SECRET_KEY = secret_key(DATA_DIR, os.getenv("GCSCREEN_SECRET_KEY", ""))
ROOT_URLCONF = "gcscreen.urls"

PUBLIC_URL = public_url(os.getenv("GCSCREEN_PUBLIC_URL", ""))
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    ALLOWED_HOSTS.append(split_domain_port(SECURE_SSL_HOST)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

MLLP = os.environ.get("GCSCREEN_MLLP", "")
MLLP_SENDERS = os.environ.get("GCSCREEN_MLLP_SENDERS", "")
SMS = {
    name: os.getenv(f"GCSCREEN_SMS_{name}", "").strip()
    for name in ("GATEWAY", "KEY_ID", "KEY_SECRET", "SIGNATURE", "TEMPLATES", "ENDPOINT")
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "csp",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "crispy_forms",
    "crispy_bootstrap5",
    "ninja",  # For its reference page's files, which would otherwise come from a CDN.
    "scoring",
    "gcscreen.core",
    "gcscreen.audit",
    "gcscreen.clinics",
    "gcscreen.jobs",
    "gcscreen.accounts",
    "gcscreen.lists",
    "gcscreen.patients",
    "gcscreen.screening",
    "gcscreen.register",
    "gcscreen.laboratory",
    "gcscreen.research",
    "gcscreen.followup",
    "gcscreen.appointments",
    "gcscreen.messaging",
    "gcscreen.outreach",
    "gcscreen.exchange",
    "gcscreen.reports",
    "gcscreen.api",
    "gcscreen.operations",
    "gcscreen.demo",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "gcscreen.operations.middleware.local_unless_public",
    "gcscreen.operations.assets.AssetsMiddleware",
    # Against BREACH, Django pads each answer at random and masks the CSRF token afresh.
    "django.middleware.gzip.GZipMiddleware",
    "gcscreen.accounts.middleware.NoStoreMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "gcscreen.core.derived.only_when_current",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "gcscreen.accounts.middleware.GateMiddleware",
    "gcscreen.clinics.requests.actor_middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.messages.context_processors.messages",
                "gcscreen.navigation.navigation",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
        },
    }
]
CRISPY_ALLOWED_TEMPLATE_PACKS = ["bootstrap5"]
CRISPY_TEMPLATE_PACK = "bootstrap5"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {
        "BACKEND": "gcscreen.operations.assets.VersionedStorage",
        "OPTIONS": {"location": ASSETS / "static"},
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "gcscreen.operations.logs.PrivateFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "waitress.queue": {"level": "ERROR"},
    },
}

DATABASES = {"default": database(os.getenv("DATABASE_URL", ""), DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "clinics.Staff"
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign_in"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator", "OPTIONS": options}
    for name, options in {
        "MinimumLength": {"min_length": 12},
        "UserAttributeSimilarity": {"user_attributes": ["username", "name"]},
        "CommonPassword": {},
        "NumericPassword": {},
    }.items()
]
AXES_FAILURE_LIMIT = "gcscreen.accounts.services.lockout.failure_limit"
AXES_USERNAME_CALLABLE = "gcscreen.accounts.services.lockout.counted_as"
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_CALLABLE = "gcscreen.accounts.services.lockout.locked_page"
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "code", "current", "new", "again"]
AXES_VERBOSE = False
# A hospital shares one address, so locking an address alone would lock out everyone.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
if not PUBLIC_URL:
    # These ask for HTTPS, and such a site answers only its own computer.
    SILENCED_SYSTEM_CHECKS = ["security.W004", "security.W008", "security.W012", "security.W016"]
OTP_TOTP_ISSUER = "gcscreen"
SESSION_COOKIE_AGE = 24 * 60 * 60
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        # The hash of nothing: Plotly adds an empty style element, and fills it by script.
        "style-src": ["'self'", "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"],
        "img-src": ["'self'", "data:", "blob:"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}
# A run of results may have 2,000 rows of 11 fields.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 25_000
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

LANGUAGE_CODE = os.getenv("GCSCREEN_LANGUAGE", "en")
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE / "locale"]
FORMAT_MODULE_PATH = "gcscreen.formats"
TIME_ZONE = "UTC"
