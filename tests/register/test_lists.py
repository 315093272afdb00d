import io
import json

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gcscreen.clinics.models import Clinic
from gcscreen.patients.models import Patient, RegisterPerson
from gcscreen.register.models import Mention, RegisterList
from gcscreen.register.services import lists, people, standings
from tests.people import SYSTEM, resident_id, screen

WANG = {"name": "王伟", "locality": "东村"}


def column(name):
    return list(RegisterPerson.objects.order_by("id").values_list(name, flat=True))


def report(*flags):
    call_command("report", *flags, stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def test_a_village_list_as_people_save_it(import_register, clinic):
    text = f"""东村40岁以上居民花名册,,,,,,,
序号,姓名,性别,年龄,身份证号,村,住址,联系电话,备注
1,王 伟,男,55,{resident_id()},东村,3组12号,10055501234,
2,李娜,女,61,,东村,3组14号,100****1235,已故
3,赵敏,女,48,110101********0021,东村,4组,,黑便
合计,3人,,,,,,,
""".replace("花名册,", "花名册,,")
    result = import_register(text.encode("gbk"))
    assert not result.failure, result.err
    assert column("address") == ["3组12号", "3组14号", "4组"]
    assert column("national_id") == [resident_id(), None, None]
    assert column("phone") == ["10055501234", "", ""]
    assert str(column("birth_date")[0]) == "1970-06-15"
    assert "An alarm symptom is named in row 5" in result.err
    assert "other words in row 4" in result.err
    clinic.refresh_from_db()
    assert clinic.has_register


@pytest.mark.parametrize("header", ["工作单位", "单位", "Employer"])
def test_an_employers_list_with_birth_years_and_columns_of_its_own(import_register, header):
    result = import_register(f"姓名,{header},出生年份,体重\n王伟,第一中学,1965,很重\n")
    assert not result.failure, result.err
    assert column("locality") == ["第一中学"]
    assert column("born_about")[0].year in (1965, 1966)


def test_register_people_enter_no_other_figure(import_register, clinic):
    screen(clinic)
    before = report()
    import_register(WANG, {"name": "Zhang Wei", "birth_date": "1970-06-15"})
    assert before["register"] == {"people": 0, "invited": 0, "screened": 0}
    assert report() == before | {"register": {"people": 2, "invited": 0, "screened": 1}}
    assert Patient.objects.count() == 1


_PEOPLE = st.fixed_dictionaries(
    {"name": st.sampled_from(["王伟", "李娜"])},
    optional={
        "locality": st.sampled_from(["东村", "西村"]),
        "birth_date": st.sampled_from(["1960-01-02", "1971-03-04"]),
        "phone": st.sampled_from(["10055501234", "10055504321"]),
        "age": st.just("50"),
    },
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(*[st.lists(_PEOPLE, min_size=1, max_size=5)] * 2)
def test_a_list_again_changes_nothing_and_removing_one_leaves_no_trace(
    import_register, first, second
):
    flags = ("--clinic", "A", "--skip-bad-rows")
    import_register(*first)
    before = list(RegisterPerson.objects.order_by("id").values())
    import_register(*reversed(first))
    assert list(RegisterPerson.objects.order_by("id").values()) == before
    if not import_register(*second, flags=flags).failure:
        lists.remove(RegisterList.objects.first())
    assert list(RegisterPerson.objects.order_by("id").values()) == before
    for each in RegisterList.objects.all():
        lists.remove(each)
    assert not (RegisterPerson.objects.exists() or Mention.objects.exists())


@pytest.mark.parametrize(
    "who", [{"national_id": resident_id()}, {"birth_date": "1970-06-15"}, {"age": "56"}]
)
def test_a_later_list_updates_and_a_blank_or_the_old_list_undoes_nothing(import_register, who):
    old = WANG | who | {"phone": "10055501234", "address": "3组"}
    import_register(old)
    result = import_register(WANG | who | {"phone": "10055504321", "address": ""})
    assert "New people: 0. Updated: 1." in result.out
    import_register(old)
    assert (column("phone"), column("address")) == (["10055504321"], ["3组"])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"birth_date": "1970-06-15"}, {"birth_date": "1970-06-16"}),
        ({"national_id": resident_id(1)}, {"national_id": resident_id(2)}),
        ({}, {"locality": "西村"}),
        ({"patient_id": "1", "age": "50"}, {"patient_id": "1", "age": "50", "locality": "西村"}),
        ({"phone": "10055501234"}, {"phone": "10055504321"}),
        ({"sex": "male"}, {"sex": "female"}),
        ({"age": "45"}, {"age": "70"}),
        ({"birth_date": "1970-06-15"}, {"birth_date": "1970-06-15", "name": "王维"}),
    ],
)
def test_namesakes_in_two_lists_stay_two(import_register, one, other):
    import_register(WANG | one)
    import_register(WANG | other)
    assert RegisterPerson.objects.count() == 2


def test_namesakes_in_one_list_stay_two_and_a_repeated_row_is_one(import_register):
    li = {"name": "李伟", "national_id": resident_id()}
    assert "New people: 3." in import_register(WANG, li, WANG, li | {"phone": "100555"}).out
    result = import_register(WANG | {"address": "3组"})
    assert "Row 2: name: Several people on the register could be this one." in result.err
    assert column("phone") == ["", "100555", ""]


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        ({"national_id": resident_id(2)[:-2] + "99"}, "national_id: This resident ID fails"),
        ({"national_id": resident_id(), "name": "李娜"}, "national_id: Row 2 gives this resident"),
        ({"national_id": resident_id(2), "sex": "female"}, "sex: This differs from the resident"),
        ({"birth_date": "1970-02-30"}, "birth_date “1970-02-30”: "),
        ({"name": "", "sex": "male"}, "name: Give the name."),
        ({"clinic": "B"}, "clinic: “B” is not a clinic"),
    ],
)
def test_a_bad_row_is_named_and_stores_nothing_unless_skipped(import_register, bad, said):
    rows = WANG | {"national_id": resident_id()}, WANG | bad
    result = import_register(*rows)
    assert f"Row 3: {said}" in result.err
    assert result.failure
    assert not RegisterPerson.objects.exists()
    import_register(*rows, flags=("--clinic", "A", "--skip-bad-rows"))
    assert column("national_id") == [resident_id()]


def test_clinics_are_created_only_when_the_list_is_stored(import_register):
    rows = WANG | {"clinic": "X"}, WANG | {"clinic": "Y"}
    assert "New people: 2." in import_register(*rows, flags=["--create-clinics", "--dry-run"]).out
    assert Clinic.objects.count() == 1
    import_register(*rows, flags=["--create-clinics"])
    assert column("clinic__code") == ["X", "Y"]
    assert report("--clinic", "X")["register"]["people"] == 1


def test_no_list_undoes_what_staff_corrected(import_register):
    row = WANG | {"phone": "10055501234", "birth_date": "1970-06-15"}
    import_register(row)
    people.correct(SYSTEM, RegisterPerson.objects.get(), {"name": "王玮", "phone": ""})
    import_register(row)
    import_register(row | {"name": "王玮", "address": "3组"})
    assert (column("name"), column("phone"), column("address")) == (["王玮"], [""], ["3组"])


def test_removing_a_list_keeps_whom_staff_marked_as_dead(import_register):
    rows = WANG, {"name": "李娜"}
    number = import_register(*rows).out.split()[-1]
    standings.mark(SYSTEM, RegisterPerson.objects.get(name="王伟"), "died")
    call_command("remove_list", number, stdout=io.StringIO())
    assert column("name") == ["王伟"]
    import_register(*rows)
    assert column("standing") == ["died", "not_invited"]
