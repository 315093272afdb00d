"""People on a register, for tests."""

from gcscreen.patients.models import RegisterPerson
from gcscreen.register.services import lists
from gcscreen.register.services.placing import Placing
from scoring.records import with_resident_id
from tests.people import SYSTEM


def enrol(clinic, **values):
    """Store one person, and return the RegisterPerson."""
    placing = Placing(clinic.today())
    said = {name: str(value) for name, value in ({"name": "Zhang Wei"} | values).items() if value}
    placing.add(1, clinic.pk, with_resident_id(said))
    lists.store(SYSTEM, placing, "list.csv")
    return RegisterPerson.objects.get(pk=placing.rows[0].person_id)
