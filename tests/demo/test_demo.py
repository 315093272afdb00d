import pytest
from django.urls import NoReverseMatch, reverse

from gcscreen.clinics.features import FEATURES
from gcscreen.clinics.models import Clinic, Role
from gcscreen.demo.programme import populate
from gcscreen.demo.urls import TO_TRY
from gcscreen.reports.models import SubmittedReturn
from gcscreen.reports.returns.submitted import differences
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Examination, Screening
from gcscreen.screening.queries.worklists import WORKLISTS, worklist
from scoring.rules.registry import RULES


def test_the_real_site_has_no_one_click_sign_in(client, db):
    with pytest.raises(NoReverseMatch):
        reverse("demo_sign_in")
    assert 'name="role"' not in client.get(reverse("sign_in")).text


def test_the_demo_has_people_on_every_list_and_a_click_for_every_role(client, db, settings):
    settings.DEMO, settings.ROOT_URLCONF = True, "gcscreen.demo.urls"
    populate(1000)
    assert Screening.objects.count() >= 1000
    assert counts_are_right()
    assert [clinic.name.endswith("(synthetic)") for clinic in Clinic.objects.all()] == [True] * 12
    assert [name for name in WORKLISTS if not worklist(name, Clinic.objects.get(code="D001"))] == []
    assert Screening.objects.filter(room=1).exists()
    assert Screening.objects.filter(to_tell="result", clinic__code="D001").exists()
    assert all(getattr(Clinic.objects.get(code="D001"), switch) for switch in FEATURES)
    assert Clinic.objects.filter(region__parent__isnull=False).exists()
    assert {str(each.figure) for each in differences(SubmittedReturn.objects.get())} == {
        "Screenings"
    }
    referred = Screening.objects.exclude(referred_on=None)
    # The range that Chinese programmes have reported.
    assert (
        0.12 < Examination.objects.values("screening").distinct().count() / referred.count() < 0.44
    )
    tiers = {
        rule: set(Screening.objects.filter(clinic__rule=rule).values_list("tier", flat=True))
        for rule in RULES
    }
    assert tiers["cai"] == tiers["li"] == {"", "low", "medium", "high"}
    assert {"A", "B"} < tiers["abc"] <= {"", *"ABCD"}
    for role in Role:
        assert f'value="{role}"' in client.get(reverse("sign_in")).text
        response = client.post(reverse("demo_sign_in"), {"role": role}, follow=True)
        assert response.wsgi_request.actor.roles[0][1] == role
        client.logout()
    for suggestion in TO_TRY:
        assert f'value="{suggestion}"' in client.get(reverse("sign_in")).text
        assert client.post(reverse("demo_sign_in"), {"try": suggestion}, follow=True).context[
            "menu"
        ]
        client.logout()
