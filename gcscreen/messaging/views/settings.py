from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.pages import ClinicPage
from gcscreen.messaging.domain.wording import template
from gcscreen.messaging.forms import TextSettingsForm
from gcscreen.messaging.models import TextSettings
from gcscreen.screening.domain.entries.notices import Topic


class SetUpTexts(ClinicPage):
    template_name = "messaging/settings.html"
    title = _("Set up text messages")
    done = _("Saved.")
    form_class = TextSettingsForm

    def get_form_kwargs(self) -> dict[str, Any]:
        self.intro = self.clinic.name
        return super().get_form_kwargs() | {"stored": TextSettings.of(self.clinic)}

    @property
    def wording(self) -> list[tuple[Topic, list[tuple[str, str]]]]:
        languages = [code for code, _name in settings.LANGUAGES]
        return [(each, [(code, template(each, code)) for code in languages]) for each in Topic]

    def save(self, form: TextSettingsForm) -> str:
        form.save()
        return reverse("outbox", query={"clinic": self.clinic.code})
