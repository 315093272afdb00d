import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from tests.accounts.signing import CHOSEN, attempt, client_of, is_signed_in, set_up_app
from tests.people import make_staff


def reset(manager, staff, **sent):
    return manager.post(reverse("reset_staff", args=[staff.pk]), sent, follow=True).context["link"]


def works(link):
    return Client().get(link).status_code == 200


def test_an_invitation_works_once(sign_in, clinic):
    sent = {"name": "王芳", "username": "wf", "roles": ["nurse", "lab"], "clinics": [clinic.pk]}
    link = sign_in("manager").post(reverse("invite"), sent, follow=True).context["link"]
    invited = Client()
    assert invited.post(link, CHOSEN | {"again": "other"}).context["form"].errors
    invited.post(link, CHOSEN)
    roles = invited.get(reverse("my_account")).context["roles"]
    assert {(held.role, held.clinic) for held in roles} == {("nurse", clinic), ("lab", clinic)}
    assert not works(link)


def test_a_reset_ends_the_password_sessions_and_earlier_links(sign_in, nurse, wait):
    manager, session = sign_in("manager"), client_of(nurse)
    first, second = reset(manager, nurse), reset(manager, nurse, again="1")
    assert not is_signed_in(session) and attempt(Client(), nurse).status_code == 200
    assert not works(first) and works(second)
    wait(3 * 24 * 60 + 1)
    assert not works(second)


def test_a_link_opens_only_its_own_account(sign_in, clinic, nurse):
    manager, other = sign_in("manager"), make_staff("nurse", clinic)
    reset(manager, other)
    assert not works(reset(manager, nurse).replace(f"/{nurse.pk}/", f"/{other.pk}/"))


def test_a_link_dies_when_it_would_give_more_than_its_giver_has(sign_in, nurse):
    manager = sign_in("manager")
    link = reset(manager, nurse)
    promotion = nurse.memberships.create(role="administrator")
    assert not works(link)
    assert not manager.get(reverse("staff_member", args=[nurse.pk])).context["link"]
    promotion.delete()
    assert works(link)
    manager.staff.memberships.all().delete()
    assert not works(link)


def test_a_link_does_not_pass_the_second_factor(sign_in, nurse):
    set_up_app(client_of(nurse))
    manager = sign_in("manager")
    assert Client().post(reset(manager, nurse), CHOSEN).url == reverse("enter_code")
    assert Client().post(reset(manager, nurse, remove_app="on"), CHOSEN).url == reverse("home")


def test_the_command_lets_a_sole_administrator_back_in(client, clinic, capsys):
    administrator = make_staff("administrator", None)
    set_up_app(client_of(administrator))
    for _ in range(5):
        attempt(client, administrator, "wrong")
    with pytest.raises(CommandError, match=f"Administrators: {administrator.username}"):
        call_command("reset_sign_in", "forgotten")
    call_command("reset_sign_in", administrator.username, "--remove-app")
    client.post(capsys.readouterr().out.strip(), CHOSEN)
    set_up_app(client, CHOSEN["new"])
    assert client.get(reverse("staff")).status_code == 200
