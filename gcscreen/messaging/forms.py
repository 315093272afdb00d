from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from gcscreen.messaging.models import HIGHEST_CAP, TextSettings
from gcscreen.register.queries import localities
from gcscreen.screening.domain.entries.notices import Topic


class TextSettingsForm(forms.Form):
    topics = forms.MultipleChoiceField(
        label=_("Texts to send"),
        choices=Topic.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    invited_localities = forms.MultipleChoiceField(
        label=_("Invite only these localities"),
        help_text=_("With none ticked, the whole register is invited, a locality at a time."),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    language = forms.ChoiceField(
        label=_("Language, where the person's own is not recorded"),
        choices=settings.LANGUAGES,
        widget=forms.RadioSelect,
    )
    daily_cap = forms.IntegerField(
        label=_("Most texts in a day"),
        help_text=_("Reminders go first, and invitations last."),
        min_value=1,
        max_value=HIGHEST_CAP,
        widget=forms.TextInput({"inputmode": "numeric"}),
    )

    def __init__(self, stored: TextSettings, **kwargs: Any) -> None:
        kwargs["initial"] = {
            "topics": [each for each in Topic.values if each not in stored.topics_off],
            "invited_localities": stored.invited_localities,
            "language": stored.usual_language,
            "daily_cap": stored.daily_cap,
        }
        super().__init__(**kwargs)
        self._stored = stored
        field: Any = self.fields["invited_localities"]
        names = sorted({*localities([stored.clinic]), *stored.invited_localities})
        field.choices = [(name, name) for name in names]
        if not names:
            del self.fields["invited_localities"]

    def save(self) -> None:
        stored, chosen = self._stored, self.cleaned_data
        stored.topics_off = [each for each in Topic.values if each not in chosen["topics"]]
        stored.invited_localities = chosen.get("invited_localities", [])
        stored.language, stored.daily_cap = chosen["language"], chosen["daily_cap"]
        stored.save()
