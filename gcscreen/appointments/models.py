"""When a unit works. Who is booked is in the patients' records, and never here."""

from datetime import date, datetime, time, timedelta

from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic
from scoring.rules.findings import LEAST_SLOT_MINUTES

RELEASE_DAYS = 0


class Session(models.Model):
    """Part of one day of every week."""

    unit = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    weekday = models.PositiveSmallIntegerField()  # Monday is 0.
    start = models.TimeField()
    end = models.TimeField()
    minutes = models.PositiveSmallIntegerField(default=LEAST_SLOT_MINUTES)
    rooms = models.PositiveSmallIntegerField(default=1)
    urgent_places = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["weekday", "start"]

    def __str__(self) -> str:
        return f"{WEEKDAYS[self.weekday]} {self.hours}"

    @property
    def hours(self) -> str:
        return hours(self.start, self.end)

    @property
    def slots(self) -> list[tuple[time, time]]:
        """The start and end of each that fits in."""
        start, end = (datetime.combine(date.min, each) for each in (self.start, self.end))
        length = timedelta(minutes=self.minutes)
        starts = (start + number * length for number in range((end - start) // length))
        return [(each.time(), (each + length).time()) for each in starts]

    @property
    def size(self) -> int:
        return len(self.slots) * self.rooms


class Closure(models.Model):
    """Days on which a unit is closed: wholly, or between two times."""

    unit = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    first = models.DateField()
    last = models.DateField()
    start = models.TimeField(default=time.min)
    end = models.TimeField(default=time.max)

    class Meta:
        ordering = ["first", "start"]

    @property
    def is_all_day(self) -> bool:
        return (self.start, self.end) == (time.min, time.max)

    @property
    def hours(self) -> str:
        return "" if self.is_all_day else hours(self.start, self.end)


class Policy(models.Model):
    unit = models.OneToOneField(Clinic, models.CASCADE, primary_key=True, related_name="+")
    release_days = models.PositiveSmallIntegerField(
        _("Offer unused urgent places to everyone this many days before"),
        null=True,
        blank=True,
        default=RELEASE_DAYS,
        validators=[MaxValueValidator(30)],
        help_text=_("0 is on the day itself. Leave blank to keep them to the end."),
    )


def hours(start: time, end: time) -> str:
    return f"{start:%H:%M}–{end:%H:%M}"
