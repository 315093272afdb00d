"""Checks that need more than one field, shared by everything that scores a record."""

from datetime import date

from django.utils.translation import gettext as _

from scoring import resident_id
from scoring.fields import Values
from scoring.problems import Problem
from scoring.reading.days import OLDEST_AGE
from scoring.rules.blood import ratio_disagrees
from scoring.rules.facts import completed_years


def inputs_of(record: Values) -> Values:
    """A record made ready to assess: its age settled and its results checked. Raises Problem."""
    record = with_resident_id(record)
    check_blood(record)
    inputs = {**record, "age": age_of(record)}
    if "age_max" in inputs and not has_age_range(inputs):
        del inputs["age_max"]
    return inputs


def with_resident_id(record: Values) -> Values:
    """Check a Chinese resident ID, and fill in the birth date and sex that it holds."""
    if "national_id" not in record:
        return record
    number = resident_id.long_form(record["national_id"])
    if resident_id.is_one_digit_out(number):
        message = _("A resident ID has 18 characters, and this has %(count)d.")
        raise Problem(message % {"count": len(number)}, "national_id")
    if not resident_id.has_its_shape(number):
        return record
    born = resident_id.birth_date_in(number)
    if not born:
        raise Problem(_("This resident ID fails its check. Look for a wrong digit."), "national_id")
    held = {"birth_date": born.isoformat(), "sex": resident_id.sex_in(number)}
    for name, value in held.items():
        if record.get(name, value) not in (value, ""):
            raise Problem(_("This differs from the resident ID."), name)
    return {**record, **held, "national_id": number}


def age_of(record: Values) -> str:
    """Completed years on the screening date. The birth date decides where there is one."""
    born, screened, stated = (
        record.get("birth_date"),
        record.get("screening_date"),
        record.get("age"),
    )
    if not (born and screened):
        if not stated:
            raise Problem(_("Give an age, or a birth date with the screening date."), "age")
        return stated
    age = completed_years(date.fromisoformat(born), date.fromisoformat(screened))
    if not 0 <= age <= OLDEST_AGE:
        raise Problem(_("This birth date gives an impossible age."), "birth_date")
    # A stated age may be a year out: many registers count by calendar year.
    if stated and abs(int(stated) - age) > 1:
        raise Problem(_("The birth date gives an age of %(age)d.") % {"age": age}, "age")
    return str(age)


def has_age_range(record: Values) -> bool:
    """A birth date, or another age, settles what a birth year left open."""
    return not record.get("birth_date") and record.get("age_max") == str(int(record["age"]) + 1)


def ages_between(first: date, last: date, record: Values) -> Values:
    """The age of someone who was born on one of these days. Raises Problem."""
    if "screening_date" not in record:
        return {}
    screened = date.fromisoformat(record["screening_date"])
    youngest, oldest = (completed_years(born, screened) for born in (last, first))
    if not 0 <= youngest <= oldest <= OLDEST_AGE:
        raise Problem(_("This birth date gives an impossible age."), "birth_date")
    if "age" in record and youngest <= int(record["age"]) <= oldest:
        return {}
    if "age" in record and not youngest - 1 <= int(record["age"]) <= oldest + 1:
        raise Problem(_("The birth date gives an age of %(age)d.") % {"age": youngest}, "age")
    return {"age": str(youngest)} | ({"age_max": str(oldest)} if oldest > youngest else {})


def check_blood(record: Values) -> None:
    if ratio_disagrees(record):
        raise Problem(_("The printed ratio disagrees with pepsinogen I over II."), "pg_ratio")
