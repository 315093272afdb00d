"""Each dashboard, its charts' data included, against one plain GROUP BY over the screenings.

Run with `python -m benchmarks.dashboards` on the database that GCSCREEN_DATA_DIR or DATABASE_URL
names. Each time is the best of five. It stores nothing. With a million screenings or more, it exits
1 if a tab misses the target on all dates.
"""

import os
import sys
import timeit
from collections.abc import Callable
from datetime import timedelta
from functools import partial

import django
from django.db import connection, transaction
from django.db.models import Count
from django.test import Client
from django.urls import reverse

REPEATS = 5
TARGET, FROM_SCREENINGS = 10, 1_000_000


def main() -> int:
    from gcscreen.clinics.models import Role
    from gcscreen.reports.presenters.dashboards import PAGES
    from gcscreen.screening.models import Screening

    screenings = Screening.objects.all()
    dates = f"?{mid_month_dates()}"
    lists = reverse("dashboard_patients")
    urls = {name: reverse(page.url_name) for name, page in PAGES.items()} | {
        "endoscopy": reverse("endoscopy_quality"),
        "capacity": reverse("dashboard_capacity") + "?source=local",
        "return": reverse("returns"),
        "json": reverse("dashboard_json"),
        "quarterly tables": reverse("quarters"),
        "list of cancers": f"{lists}?outcome=cancer",
        "list, last page": f"{lists}?page=999999999",
    }
    grouped = screenings.values("clinic", "tier").annotate(people=Count("id"))
    plain = _seconds(lambda: list(grouped.all()))
    print(f"{screenings.count():,} screenings on {connection.vendor}; target {TARGET}x")
    print(f"{'GROUP BY clinic, tier':22}{plain * 1000:7.0f} ms")
    print(f"{'':22}{'all dates':>18}{'mid-month':>18}")
    found = {}
    with transaction.atomic():
        clinician = _client(Role.CLINICIAN)
        for name, url in urls.items():
            asked = [
                (clinician, url),
                (clinician, url + dates.replace("?", "&" if "?" in url else "?")),
            ]
            times = [_seconds(partial(_get, *each)) for each in asked]
            print(f"{name:22}", *(f"{t * 1000:7.0f} ms{plain / t:7.1f}x" for t in times), sep="")
            found[name] = times[0]
        transaction.set_rollback(True)
    is_missed = any(found[name] * TARGET > plain for name in PAGES)
    return int(is_missed and screenings.count() >= FROM_SCREENINGS)


def mid_month_dates() -> str:
    """The costliest kind of range: at each end, half a month of odd days must be read."""
    from gcscreen.screening.models import Screening

    latest = Screening.objects.latest("date").date
    last = (latest.replace(day=1) - timedelta(1)).replace(day=15)
    return f"from={last.replace(year=last.year - 1)}&to={last}"


def _client(role: str) -> Client:
    from gcscreen.clinics.models import Membership, Staff

    staff = Staff.objects.create_user(f"benchmark-{role}")
    Membership.objects.create(staff=staff, role=role)
    client = Client(SERVER_NAME="localhost")
    client.force_login(staff, "django.contrib.auth.backends.ModelBackend")
    return client


def _get(client: Client, url: str) -> None:
    status = client.get(url, follow=True).status_code
    assert status == 200, f"{url} answered {status}"


def _seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=REPEATS))


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gcscreen.settings")
    django.setup()
    sys.exit(main())
