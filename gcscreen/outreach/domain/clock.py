"""When a visit took place, given a device whose clock may be wrong."""

from datetime import UTC, datetime, tzinfo

# Clocks that differ by fewer seconds than this agree.
TOLERANCE = 600


def time_of_visit(
    claimed: float, issued: float, now: float, device_now: float | None, zone: tzinfo
) -> datetime | None:
    """None if the day is in doubt. Times are seconds since 1970.

    The visit came after its page was `issued`. `device_now` is what the device's clock said as it
    sent the entry, which a file does not tell. That clock may have been changed since the visit.
    """
    readings = [claimed]
    if device_now is not None and abs(now - device_now) > TOLERANCE:
        readings.insert(0, claimed + now - device_now)
    possible = [
        datetime.fromtimestamp(min(max(reading, issued), now), UTC).astimezone(zone)
        for reading in readings
        if issued - TOLERANCE <= reading <= now + TOLERANCE
    ]
    return possible[0] if len({each.date() for each in possible}) == 1 else None
