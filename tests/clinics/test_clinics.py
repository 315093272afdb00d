from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic, Region
from tests.accounts.signing import client_of
from tests.reports.reading import parsed, words

LAKESIDE = {"name": "Lakeside", "code": "C-1", "time_zone": "Asia/Urumqi", "region": "West"}


def working_at(client):
    return client.get(reverse("my_account")).wsgi_request.clinic


def test_the_chosen_clinic_lasts_to_the_next_sign_in(sign_in, clinic, other_clinic):
    client = sign_in("nurse", None)
    assert working_at(client) == other_clinic
    assert client.get(reverse("choose_clinic"), {"find": "east RIVER"}).context["clinics"] == [
        clinic
    ]
    client.post(reverse("choose_clinic"), {"clinic": clinic.pk})
    assert working_at(client) == working_at(client_of(client.staff)) == clinic


def test_another_clinic_cannot_be_chosen_listed_or_edited(sign_in, clinic, other_clinic):
    manager = sign_in("manager")
    assert manager.post(reverse("choose_clinic"), {"clinic": other_clinic.pk}).status_code == 404
    assert manager.get(reverse("clinics")).context["clinics"] == [clinic]
    assert manager.post(reverse("edit_clinic", args=[other_clinic.pk]), LAKESIDE).status_code == 404
    assert manager.post(reverse("new_clinic"), LAKESIDE).status_code == 403


def test_a_manager_changes_settings_but_never_the_code(sign_in, clinic):
    sent = LAKESIDE | {"other_kit": "Latex", "hp_cut_off": "10"}
    sign_in("manager").post(reverse("edit_clinic", args=[clinic.pk]), sent)
    saved = Clinic.objects.values_list("code", "time_zone", "other_kit", "hp_cut_off").get()
    assert saved == ("A", "Asia/Urumqi", "Latex", Decimal(10))


@pytest.mark.parametrize(
    ("field", "value"),
    [("code", "a"), ("code", "=1 +1"), ("time_zone", "Mars/Base"), ("hp_cut_off", "0")],
)
def test_a_bad_setting_is_refused(sign_in, field, value):
    page = sign_in("administrator").post(reverse("new_clinic"), LAKESIDE | {field: value})
    assert list(page.context["form"].errors) == [field]


@pytest.mark.parametrize("url", ["/new/", "/results/", "/search/", "/worklists/urgent/"])
def test_clinic_work_leads_to_adding_a_clinic_while_there_is_none(url, sign_in):
    client = sign_in("administrator")
    Clinic.objects.all().delete()
    assert client.get(url, follow=True).request["PATH_INFO"] == reverse("new_clinic")


def test_one_doctor_goes_from_the_first_clinic_to_the_first_patient(sign_in):
    client = sign_in("administrator")
    Clinic.objects.all().delete()
    sent = {"name": "Lakeside", "code": "C1", "time_zone": "Asia/Shanghai"}
    assert client.post(client.post(reverse("new_clinic"), sent).url).url == reverse("intake")
    clinic = Clinic.objects.get(has_endoscopy=True)
    assert Actor.of(client.staff.pk).can(Can.DECIDE, clinic.pk)


def test_the_audit_trail_says_who_changed_the_rule_a_feature_or_a_setting(sign_in, clinic):
    client = sign_in("administrator")
    for _twice in range(2):
        client.post(reverse("choose_rule", args=[clinic.pk], query={"rule": "li"}))
        client.post(reverse("clinic_features", args=[clinic.pk]), {"on": "keeps_diary"})
    sent = {"name": clinic.name, "time_zone": clinic.time_zone, "has_endoscopy": "on"}
    client.post(reverse("edit_clinic", args=[clinic.pk]), sent | {"region": "West"})
    province, west = Region.objects.create(name="Province"), Clinic.objects.get(pk=clinic.pk).region
    client.post(reverse("edit_region", args=[west.pk]), {"name": "West", "parent": province.pk})
    client.post(reverse("edit_region", args=[clinic.region_id]), {"name": "Not ours now"})
    client.post(reverse("targets"), {f"screenings-{clinic.pk}": "500"})
    lines = parsed(client, reverse("clinic_audit")).xpath("//main//details//li")
    assert [words(line).split(" · ")[0] for line in lines] == [
        f"{change} {client.staff}"
        for change in (
            f"Screening target, {timezone.localdate().year}: – → 500",
            "Region: West → Province / West",
            "Region: East → West",
            "Diary: No → Yes",
            "Rule: Cai 2019 → Li's scale",
        )
    ]


def test_a_time_zone_is_copied_from_the_working_clinic_and_never_guessed(sign_in, clinic):
    client = sign_in("administrator")
    assert f'<option value="{clinic.time_zone}" selected>' in client.get(reverse("new_clinic")).text
    clinic.delete()
    assert '<option value="" selected>' in client.get(reverse("new_clinic")).text
