from typing import Any

from django import forms
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from gcscreen.clinics.models import Clinic
from gcscreen.followup.letters import blanks
from gcscreen.followup.letters.wording import WORDS, ClinicsWording
from gcscreen.followup.models import Wording
from scoring.problems import Problem


class WordsField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser sends two characters for a line's end, and counts it as one."""
        return "\n".join((super().to_python(value) or "").splitlines())


class WordingForm(forms.Form):
    """One letter, with a box for each language."""

    def __init__(self, clinic: Clinic, letter: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._clinic, self._letter, self._words = clinic, letter, WORDS[letter]
        wording = ClinicsWording()
        for language, name in settings.LANGUAGES:
            with translation.override(language):
                self.initial[language] = blanks.in_active_language(wording.text(clinic.pk, letter))
                listed = blanks.listed(self._words.blanks)
            self.fields[language] = WordsField(
                label=name,
                help_text=_("Blanks: %(blanks)s") % {"blanks": listed},
                required=False,
                max_length=self._words.longest_in(language),
                widget=forms.Textarea({"rows": min(self._words.most_lines, 9), "lang": language}),
            )

    def clean(self) -> dict[str, Any]:
        for language, text in list(self.cleaned_data.items()):
            try:
                blanks.check(text, self._words.blanks)
            except Problem as problem:
                self.add_error(language, str(problem))
            if text.count("\n") >= self._words.most_lines:
                message = _("Use at most %(most)d lines, so that the letter fits its page.")
                self.add_error(language, message % {"most": self._words.most_lines})
        return self.cleaned_data

    def save(self) -> None:
        for language, text in self.cleaned_data.items():
            which: dict[str, Any] = {
                "clinic": self._clinic,
                "letter": self._letter,
                "language": language,
            }
            with translation.override(language):
                is_standard = text in ("", blanks.in_active_language(str(self._words.standard)))
            if is_standard:
                Wording.objects.filter(**which).delete()
            else:
                Wording.objects.update_or_create(**which, defaults={"text": text})
