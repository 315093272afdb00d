"""People on a register, for tests."""

from gcscreen.core.rows import reserve_ids
from gcscreen.patients.models import Patient, RegisterPerson


def enrol(clinic, **values):
    (id,) = reserve_ids(Patient, 1)
    details = {"name": "Zhang Wei", "born_about": values.get("birth_date")} | values
    RegisterPerson.objects.create(id=id, clinic=clinic, **details)
    return RegisterPerson.objects.get(pk=id)
