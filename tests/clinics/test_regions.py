import pytest
from django.urls import reverse

from gcscreen.accounts import authority
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic, Membership, Region, Staff, Target
from tests.accounts.signing import client_of
from tests.people import screen


@pytest.fixture
def province(clinic, other_clinic):
    """It holds East, where `clinic` is, and not West."""
    province = Region.objects.create(name="Province")
    Region.objects.filter(name="East").update(parent=province)
    return province


def staff_of(region, role):
    staff = Staff.objects.create_user(f"{role}-{region.pk}", password="-")
    Membership.objects.create(staff=staff, region=region, role=role)
    return staff


def test_a_role_for_a_region_reaches_its_clinics_now_and_later(province, clinic, other_clinic):
    staff = staff_of(province, "nurse")
    inside, outside = screen(clinic), screen(other_clinic)
    opens = [client_of(staff).get(reverse("screening", args=[s.pk])) for s in (inside, outside)]
    assert [page.status_code for page in opens] == [200, 404]
    later = Clinic.objects.create(code="C", name="Zhou Town", region=province)
    assert Actor.of(staff.pk).clinics(Can.VIEW) == [clinic, later]
    assert not Actor.of(staff.pk).can(Can.VIEW, None)


def test_a_role_for_an_empty_region_reaches_nothing(clinic):
    actor = Actor.of(staff_of(Region.objects.create(name="Empty"), "manager").pk)
    assert actor.clinics(Can.VIEW) == []
    assert not actor.can(Can.VIEW, None)


def test_a_regions_manager_gives_roles_only_inside_it(province, clinic, other_clinic):
    client = client_of(staff_of(province, "manager"))
    for place, is_given in [
        (f"region-{clinic.region_id}", True),
        (f"region-{other_clinic.region_id}", False),
        ("all", False),
    ]:
        sent = {"name": "Wu", "username": place, "roles": "nurse", "clinics": place}
        client.post(reverse("invite"), sent)
        assert Staff.objects.filter(username=place).exists() == is_given
    held = Membership.objects.get(role="nurse")
    assert (held.region, held.clinic) == (clinic.region, None)
    assert "East" in client.get(reverse("staff_member", args=[held.staff_id])).text


def test_the_manager_of_a_regions_only_clinic_has_no_power_over_the_region(
    sign_in, province, clinic
):
    nurse, client = staff_of(clinic.region, "nurse"), sign_in("manager")
    actor = Actor.of(client.staff.pk)
    assert not authority.may_take_over(actor, nurse)
    assert not authority.may_close(actor, nurse)
    sent = {"name": "R", "time_zone": "UTC", "region": "West"}
    client.post(reverse("edit_clinic", args=[clinic.pk]), sent)
    assert Clinic.objects.values_list("name", "region__name").get(pk=clinic.pk) == ("R", "East")


def test_a_typed_region_is_found_or_made(sign_in, clinic):
    client = sign_in("administrator")
    for code, region in (("C", " east "), ("D", "North")):
        sent = {"name": code, "code": code, "time_zone": "UTC", "region": region}
        client.post(reverse("new_clinic"), sent)
    assert dict(Clinic.objects.values_list("code", "region__name")) == {
        "A": "East", "C": "East", "D": "North"
    }  # fmt: skip


def test_regions_make_no_ring_and_one_in_use_is_not_deleted(sign_in, province, clinic):
    client, url = sign_in("administrator"), reverse("edit_region", args=[province.pk])
    assert "inside itself" in client.post(url, {"name": "P", "parent": clinic.region_id}).text
    assert "cannot be deleted" in client.post(url, {"name": "P", "delete": ""}).text
    assert Region.objects.values_list("name", "parent").get(pk=province.pk) == ("Province", None)


def test_a_filter_on_a_region_takes_those_inside_it(sign_in, province, clinic, other_clinic):
    screen(clinic), screen(other_clinic)
    report = sign_in("administrator").get("/dashboard/report.json", {"region": "Province"}).json()
    assert list(report["clinics"]) == ["A"]


def test_an_old_page_of_targets_undoes_nobodys_work(province, clinic):
    client, url = client_of(staff_of(province, "manager")), reverse("targets")
    client.post(url, {f"screenings-{clinic.pk}": "20,000"})
    client.post(url, {f"screenings-{clinic.pk}": "", f"early_diagnosis_rate-{clinic.pk}": "55%"})
    assert list(Target.objects.values_list("screenings", "early_diagnosis_rate")) == [(20000, 55)]
    assert client.post(url, {f"screenings-{clinic.pk}": "2,5"}).context["form"].errors


def test_changes_to_a_region_with_no_clinics_are_recorded(sign_in, clinic):
    client = sign_in("administrator")
    client.post(reverse("regions"), {"name": "North"})
    url = reverse("edit_region", args=[Region.objects.get(name="North").pk])
    client.post(url, {"name": "South", "parent": clinic.region_id})
    client.post(url, {"name": "South", "delete": ""})
    text = client.get(reverse("regions")).text
    assert all(each in text for each in ("– → North", "North → East / South", "East / South → –"))
