"""Forms that change someone's access."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.accounts import authority, presenters
from gcscreen.accounts.forms import staff as staff_forms
from gcscreen.accounts.services import staff_access
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Staff
from gcscreen.clinics.pages import GuardedForm


class StaffPage(GuardedForm):
    """A form about the member of staff in its address, if there is one."""

    needs = Can.MANAGE
    template_name = "accounts/staff_form.html"
    form_class: Any = forms.Form
    staff: Staff

    def is_allowed(self) -> bool:
        return True

    def refusal(self) -> Any:
        return _("You cannot change this person's access. A programme administrator can.")

    def change(self, actor: Actor, form: Any) -> None:
        raise NotImplementedError

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        self.back_url = reverse("staff")
        if "pk" in kwargs:
            self.staff = get_object_or_404(authority.managed_staff(request.actor), pk=kwargs["pk"])
            self.back_url = reverse("staff_member", args=[self.staff.pk])
        if not self.is_allowed():
            raise PermissionDenied(self.refusal())
        return super().dispatch(request, *args, **kwargs)

    def get_form_kwargs(self) -> dict[str, Any]:
        takes_roles = issubclass(self.form_class, staff_forms.RolesForm)
        return super().get_form_kwargs() | ({"actor": self.request.actor} if takes_roles else {})

    def save(self, form: Any) -> str:
        self.change(self.request.actor, form)
        actor = Actor.of(self.request.user.pk)
        if not actor.can_anywhere(Can.MANAGE):
            return reverse("my_account")
        if not authority.managed_staff(actor).filter(pk=self.staff.pk).exists():
            return reverse("staff")
        return reverse("staff_member", args=[self.staff.pk])


class Invite(StaffPage):
    title = _("Invite someone")
    intro = _("You will get a link to pass on, with which they choose their password.")
    submit = _("Make the link")
    form_class = staff_forms.InvitationForm

    def change(self, actor: Actor, form: Any) -> None:
        self.staff = form.staff
        self.staff.set_unusable_password()
        self.staff.save()
        staff_access.grant(actor, self.staff, form.granted)


class AddRoles(StaffPage):
    title = submit = _("Add roles")
    done = _("The roles apply at once.")
    form_class = staff_forms.RolesForm

    def change(self, actor: Actor, form: Any) -> None:
        staff_access.grant(actor, self.staff, form.granted)


class AddColleague(AddRoles):
    title = _("Add someone from another clinic")
    intro = _("They keep their username and password, and can switch between clinics.")
    form_class = staff_forms.ColleagueForm

    def change(self, actor: Actor, form: Any) -> None:
        self.staff = form.cleaned_data["username"]
        super().change(actor, form)


class RemoveRole(StaffPage):
    title = submit = _("Remove this role")
    done = _("The role has been removed.")

    def is_allowed(self) -> bool:
        self.held = get_object_or_404(self.staff.memberships, pk=self.kwargs["role"])
        return authority.may_revoke(self.request.actor, self.held)

    def change(self, actor: Actor, form: Any) -> None:
        staff_access.revoke(actor, self.held)


class Close(StaffPage):
    title = submit = _("Close the account")
    intro = _("For someone who has left. They are signed out at once; their work keeps their name.")
    done = _("The account is closed.")

    def is_allowed(self) -> bool:
        return authority.may_close(self.request.actor, self.staff)

    def change(self, actor: Actor, form: Any) -> None:
        staff_access.close(actor, self.staff)


class Reset(StaffPage):
    title = _("Give a new sign-in link")
    intro = _("Their password, their sessions and any earlier link stop working at once.")
    submit = _("Make the link")
    form_class = staff_forms.ResetForm

    def is_allowed(self) -> bool:
        return authority.may_take_over(self.request.actor, self.staff)

    def refusal(self) -> str:
        return presenters.who_can_reset(self.staff)

    def change(self, actor: Actor, form: Any) -> None:
        staff_access.reset(actor, self.staff, form.cleaned_data["remove_app"])


class Unlock(StaffPage):
    title = submit = _("Unlock")
    intro = _("Check first that the failed attempts were their own.")
    done = _("They can sign in again.")

    def is_allowed(self) -> bool:
        return authority.may_unlock(self.request.actor, self.staff)

    def change(self, actor: Actor, form: Any) -> None:
        staff_access.unlock(actor, self.staff)


class Rename(StaffPage):
    title = _("Correct the name")
    intro = _("It changes on all their past work too. For a new person, make a new account.")
    form_class = staff_forms.NameForm

    def is_allowed(self) -> bool:
        return authority.may_rename(self.request.actor, self.staff)

    def get_initial(self) -> dict[str, Any]:
        return {"name": self.staff.name}

    def change(self, actor: Actor, form: Any) -> None:
        self.staff.name = form.cleaned_data["name"]
        self.staff.save(update_fields=["name"])
        staff_access.record(actor.user_id, self.staff, staff_access.Kind.RENAMED)
