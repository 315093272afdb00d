"""Whether someone on the register is screened, through all that can happen to a patient."""

import pytest
from django.core.management import call_command

from gcscreen.exchange.models import Import
from gcscreen.patients.models import RegisterPerson
from gcscreen.register import queries
from gcscreen.register.models import Match, Mention
from gcscreen.register.services import matches, people, standings
from gcscreen.screening.counts.rebuild import counts_are_right, recount
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity import transfer
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.identity.merge import merge
from gcscreen.screening.services.submit import submit_one
from tests.people import SYSTEM, P, follow, resident_id, screen
from tests.register.lists import enrol

WITH_ID = {"national_id": resident_id()}
BORN = {"birth_date": P["birth_date"]}
IN_ERROR = ("closure", {"on": "2026-04-01", "reason": "in_error"})


def standing(person):
    return RegisterPerson.objects.get(pk=person.pk).standing


def correct(screening, **values):
    change = Change(
        screening.clinic_id, values, screening_id=screening.pk, by_hand=True, is_edit=True
    )
    submit_one(SYSTEM, change)


@pytest.mark.parametrize("is_listed_first", [True, False])
@pytest.mark.parametrize(
    ("listed", "screened"),
    [
        (WITH_ID | {"name": "张伟"}, WITH_ID),
        (WITH_ID, {}),
        (BORN, WITH_ID),
        ({"patient_id": "001"}, {}),
        ({"phone": "10055501234"}, {"phone": "100 5550 1234"}),
        ({"locality": "East"}, {"locality": "East"}),
    ],
)
def test_a_file_screens_someone_and_its_undo_takes_that_back(
    clinic, import_file, listed, screened, is_listed_first
):
    person = enrol(clinic, **listed) if is_listed_first else None
    import_file(P | screened)
    person = person or enrol(clinic, **listed)
    assert standing(person) == "screened"
    assert not queries.due_invitation([clinic]).exists()
    call_command("undo_import", Import.objects.get().pk)
    assert list(queries.due_invitation([clinic])) == [person]


def test_a_large_import_is_followed_after_its_commit(
    clinic, import_file, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(matches, "AT_A_TIME", 1)
    for serial in (1, 2):
        enrol(clinic, national_id=resident_id(serial))
    with django_capture_on_commit_callbacks(execute=True):
        import_file(*(P | {"patient_id": f"P{n}", "national_id": resident_id(n)} for n in (1, 2)))
    assert RegisterPerson.objects.filter(standing="screened").count() == 2


@pytest.mark.parametrize(
    "listed",
    [
        {"national_id": resident_id(2)},
        WITH_ID | {"name": "Li Qiang"},
        {"birth_date": "1970-06-16"},
        {"patient_id": "001", "name": "Li Qiang"},
        {},
    ],
)
def test_someone_else_is_not_taken_for_the_patient(clinic, listed):
    person = enrol(clinic, **listed)
    screen(clinic, **WITH_ID)
    assert standing(person) == "not_invited"


def test_one_patient_screens_neither_of_two_namesakes_until_a_number_says_which(clinic):
    first, second = (enrol(clinic, locality="East") for _twice in range(2))
    screening = screen(clinic, locality="East")
    assert (standing(first), standing(second)) == ("not_invited", "not_invited")
    correct(screening, patient_id=second.number)
    assert (standing(first), standing(second)) == ("not_invited", "screened")


def test_another_clinic_screens_them_only_by_resident_id(clinic, other_clinic):
    with_id, without = enrol(clinic, **WITH_ID), enrol(clinic, name="Li Qiang", **BORN)
    screen(other_clinic, **WITH_ID)
    screen(other_clinic, patient_id="002", name="Li Qiang")
    assert (standing(with_id), standing(without)) == ("screened", "not_invited")


def test_a_corrected_resident_id_moves_the_screening_to_the_right_person(clinic):
    first, second = (enrol(clinic, national_id=resident_id(serial)) for serial in (1, 2))
    screening = screen(clinic, **WITH_ID)
    correct(screening, national_id=resident_id(2))
    assert (standing(first), standing(second)) == ("not_invited", "screened")


def test_a_resident_id_corrected_on_the_register_finds_the_patient(clinic):
    person = enrol(clinic, national_id=resident_id(2))
    screen(clinic, **WITH_ID)
    people.correct(SYSTEM, person, WITH_ID)
    assert standing(person) == "screened"


def test_it_survives_a_merge_and_a_transfer(clinic, other_clinic):
    by_number, by_birth = enrol(clinic), enrol(clinic, name="Li Qiang", **BORN)
    kept = screen(clinic)
    merged = screen(clinic, patient_id=by_number.number, screening_date="2026-05-01")
    li = screen(clinic, patient_id="002", name="Li Qiang")
    merge(SYSTEM, kept.patient_id, merged.patient_id, "")
    transfer.offer(SYSTEM, [kept.patient_id, li.patient_id], other_clinic, "")
    assert (standing(by_number), standing(by_birth)) == ("screened", "screened")
    assert counts_are_right()


def test_a_screening_entered_in_error_is_none_and_a_withdrawal_still_holds(clinic):
    person, screening = enrol(clinic, **WITH_ID), screen(clinic, **WITH_ID)
    follow(screening, IN_ERROR)
    assert standing(person) == "not_invited"
    follow(screening, ("consent", {"on": "2026-04-02", "given": False}))
    assert standing(person) == "declined"


def test_a_death_on_the_record_shows_on_the_register(clinic):
    enrol(clinic, **WITH_ID)
    follow(screen(clinic, **WITH_ID), ("closure", {"on": "2026-04-01", "reason": "died"}))
    assert RegisterPerson.objects.get().has_died
    assert not queries.awaited([clinic]).exists()


def test_someone_who_declined_and_then_came_is_screened(clinic):
    person = enrol(clinic, **WITH_ID)
    standings.mark(SYSTEM, person, "declined")
    screen(clinic, **WITH_ID)
    assert standing(person) == "screened"


@pytest.mark.parametrize("is_screened", [True, False])
@pytest.mark.parametrize("listed", [WITH_ID, BORN, {"phone": "10055501234"}, {"age": "56"}])
def test_an_erased_person_leaves_and_no_list_brings_them_back(
    clinic, import_register, listed, is_screened
):
    row = {"name": "Zhang Wei", "locality": "East"} | listed
    namesake = {"name": "Zhang Wei", "locality": "East", "birth_date": "1950-01-01"}
    import_register(row, namesake)
    if is_screened:
        erase(SYSTEM, screen(clinic, phone="10055501234", **WITH_ID).patient_id)
    else:
        people.erase(SYSTEM, RegisterPerson.objects.earliest("id"))
    assert Mention.objects.count() == 1
    assert "details were erased: 1." in import_register(row, namesake).out
    assert str(RegisterPerson.objects.get().birth_date) == "1950-01-01"


def test_a_patient_erased_before_the_first_list_is_left_out(clinic, import_register):
    erase(SYSTEM, screen(clinic).patient_id)
    import_register({"name": "Zhang Wei", **WITH_ID}, {"name": "Li Qiang"})
    assert RegisterPerson.objects.get().name == "Li Qiang"


def test_recount_finds_and_mends_a_lost_match(clinic):
    person = enrol(clinic, **WITH_ID)
    screen(clinic, **WITH_ID)
    Match.objects.all().delete()
    standings.refresh([person.pk])
    assert not counts_are_right()
    recount(mend=True)
    assert standing(person) == "screened"
