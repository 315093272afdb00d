"""Rate limits, counted in the database so that every server shares them."""

import time
from datetime import timedelta

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from gcscreen.accounts.models import RateCount

_COUNT = """
    INSERT INTO accounts_ratecount AS counted (key, ends, used) VALUES (%(key)s, %(ends)s, 1)
    ON CONFLICT (key) DO UPDATE SET
        used = CASE WHEN counted.ends > %(now)s THEN counted.used + 1 ELSE 1 END,
        ends = CASE WHEN counted.ends > %(now)s THEN counted.ends ELSE %(ends)s END
    RETURNING used, ends
"""


def seconds_to_wait(caller: str, limit: int, per: timedelta) -> int:
    """Count a request: 0 if it is allowed. Call it outside any transaction that may roll back."""
    now = int(time.time())
    key = salted_hmac("rate", caller, algorithm="sha256").hexdigest()
    # A flood is refused by a read, so that it never queues for the write lock.
    spent = RateCount.objects.filter(key=key, ends__gt=now, used__gte=limit).first()
    if spent:
        return spent.ends - now
    with connection.cursor() as cursor:
        cursor.execute(_COUNT, {"key": key, "now": now, "ends": now + int(per.total_seconds())})
        [(used, ends)] = cursor.fetchall()
    return ends - now if used > limit else 0


def too_many_requests(request: HttpRequest, seconds: int) -> HttpResponse:
    response = render(request, "accounts/too_many.html", {"minutes": -(-seconds // 60)}, status=429)
    response["Retry-After"] = seconds
    return response


def forget_old(**_: object) -> None:
    RateCount.objects.filter(ends__lt=time.time()).delete()
