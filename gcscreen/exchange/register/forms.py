from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.exchange.imports.forms import (
    MAX_MAPPED_COLUMNS,
    MAX_UPLOAD_MEGABYTES,
    FileQuestionsForm,
    UploadForm,
)
from gcscreen.exchange.register.list_file import READ
from gcscreen.register.models import Upload
from scoring.fields import FIELDS


class ListForm(UploadForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        file, limit = self.fields["file"], _("CSV or Excel, up to %(size)d MB.")
        file.widget.attrs["accept"] = ".csv,.tsv,.txt,.xlsx,.xls,.ods"
        file.help_text = limit % {"size": MAX_UPLOAD_MEGABYTES}
        clinic: Any = self.fields["clinic"]
        clinic.choices = [
            (code, name if code else _("As named in the file")) for code, name in clinic.choices
        ]


class AnswersForm(FileQuestionsForm):
    """The file's open questions, and what each of its columns is read as."""

    def __init__(self, upload: Upload, data: Any = None) -> None:
        super().__init__(upload.answers, data)
        self.asked = [
            self._add_choice(key, text, options, forms.RadioSelect)
            for key, text, options in upload.preview.get("questions", ())
            if options
        ]
        labels = {"": _("Ignored")} | {name: FIELDS[name].label for name in FIELDS if name in READ}
        self.columns = []
        for title, target, example in upload.preview.get("columns", ())[:MAX_MAPPED_COLUMNS]:
            read_as = target if target in READ else ""
            field = self._add_choice(f"column:{title}", title, labels, initial=read_as)
            self.columns.append((field, example))

    def answers(self) -> dict[str, str]:
        """Those that were changed here."""
        sent = (name for name in self.changed_data if name in self.data)
        return {self.keys[name]: self.cleaned_data[name] for name in sent}
