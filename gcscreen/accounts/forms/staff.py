"""Forms that name a person or give roles."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.accounts import authority
from gcscreen.accounts.forms.passwords import NewPasswordForm, Username
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Place, Role, Staff, people

EVERY_CLINIC = "all"


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)


class PersonForm(NameForm):
    username = Username(
        validators=[Staff.username_validator],
        help_text=_("For signing in, such as a staff number. No spaces."),
    )

    def clean_username(self) -> str:
        username = self.cleaned_data["username"]
        if Staff.objects.filter(username__iexact=username).exists():
            raise forms.ValidationError(_("Someone already has this username."))
        return username

    @property
    def staff(self) -> Staff:
        typed = self.cleaned_data
        return Staff(username=typed.get("username", ""), name=typed.get("name", ""))


class FirstAdministratorForm(PersonForm, NewPasswordForm):  # type: ignore[override]
    field_order = ["name", "username", "new", "again"]


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(label=_("Roles"), widget=forms.CheckboxSelectMultiple)
    clinics = forms.MultipleChoiceField(
        label=_("At"), widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, actor: Actor, **options: Any) -> None:
        super().__init__(**options)
        self.actor = actor
        clinics = actor.clinics(Can.MANAGE)
        self.places: dict[str, Place] = {}
        labels: dict[str, Any] = {}
        if actor.can(Can.MANAGE, None):
            self.places[EVERY_CLINIC], labels[EVERY_CLINIC] = None, _("Every clinic, now and later")
        for region in actor.regions(Can.MANAGE):
            self.places[key := f"region-{region.pk}"] = region
            labels[key] = _("Every clinic in %(region)s, now and later") % {"region": region}
        for clinic in clinics:
            self.places[str(clinic.pk)], labels[str(clinic.pk)] = clinic.pk, clinic.name
        if len(clinics) == 1:
            self.initial["clinics"] = [str(clinics[0].pk)]
        self.fields["clinics"].choices = labels  # type: ignore[attr-defined]
        self.fields["roles"].choices = [  # type: ignore[attr-defined]
            (role, label)
            for role, label in Role.choices
            if any(authority.may_grant(actor, role, place) for place in self.places.values())
        ]

    @property
    def granted(self) -> list[tuple[str, Place]]:
        chosen = self.cleaned_data.get("clinics", [])
        places = [None] if EVERY_CLINIC in chosen else [self.places[each] for each in chosen]
        return [
            (role, place)
            for role in self.cleaned_data.get("roles", [])
            for place in ([None] if role == Role.ADMINISTRATOR else places)
        ]

    def clean(self) -> None:
        local_roles = set(self.cleaned_data.get("roles", [])) - {Role.ADMINISTRATOR}
        if local_roles and self.cleaned_data.get("clinics") == []:
            self.add_error("clinics", _("Choose at least one clinic."))
        elif not all(authority.may_grant(self.actor, *role) for role in self.granted):
            self.add_error("roles", _("You can give only the access that you have at that clinic."))


class InvitationForm(RolesForm, PersonForm):
    field_order = ["name", "username"]


class ColleagueForm(RolesForm):
    username = Username(help_text=_("Ask them for the one that they sign in with."))
    field_order = ["username"]

    def clean_username(self) -> Staff:
        staff = people().filter(username=self.cleaned_data["username"], is_active=True).first()
        if not staff:
            raise forms.ValidationError(_("Nobody has this username."))
        return staff


class ResetForm(forms.Form):
    remove_app = forms.BooleanField(
        label=_("Also remove their authenticator app and recovery codes"),
        help_text=_("For a lost phone."),
        required=False,
    )
