from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, own_clinic, requires
from gcscreen.core.pages import FormPage
from gcscreen.messaging.domain.wording import template
from gcscreen.messaging.forms import TextSettingsForm
from gcscreen.messaging.models import TextSettings
from gcscreen.screening.domain.entries.notices import Topic


@method_decorator(requires(Can.MANAGE), name="dispatch")
class SetUpTexts(FormPage):
    request: Request
    template_name = "messaging/settings.html"
    title = _("Set up text messages")
    done = _("Saved.")
    form_class = TextSettingsForm

    def get_form_kwargs(self) -> dict[str, Any]:
        clinic = own_clinic(self.request, self.kwargs["pk"], Can.MANAGE)
        self.clinic, self.intro = clinic, clinic.name
        return super().get_form_kwargs() | {"stored": TextSettings.of(clinic)}

    @property
    def wording(self) -> list[tuple[Topic, list[tuple[str, str]]]]:
        languages = [code for code, _name in settings.LANGUAGES]
        return [(each, [(code, template(each, code)) for code in languages]) for each in Topic]

    def save(self, form: TextSettingsForm) -> str:
        form.save()
        return reverse("outbox", query={"clinic": self.clinic.code})
