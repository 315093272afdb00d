from collections.abc import Iterator
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic
from gcscreen.core.translating import in_active_language
from gcscreen.exchange.exports.columns import BESIDES_FIELDS
from gcscreen.exchange.imports.preview import to_settle
from gcscreen.exchange.models import Import
from scoring.forms import date_field
from scoring.reading import meanings
from scoring.reading.headers import BOOKKEEPING, UNREAD, targets
from scoring.reading.questions import OPTIONAL
from scoring.reading.remarks import looks_like_an_input
from scoring.rules.choices import ticked

MAX_UPLOAD_MEGABYTES = 100
MAX_MAPPED_COLUMNS = 300
_ENCODINGS = {
    "": _("Detect it"),
    "utf_8": "UTF-8",
    "gb18030": "GBK / GB18030",
    "big5": "Big5",
    "cp932": "Shift JIS",
    "cp1252": "Windows-1252",
    "utf_16": "UTF-16",
}
_NOT_READ = {
    UNREAD: _("Kept as a remark"),
    BOOKKEEPING: _("Ignored, except warnings"),
    "": _("Ignored"),
}
_WITH_REMARKS = (UNREAD, BOOKKEEPING, "remark")
_GASTRIN_UNITS = {"": "pmol/L", "pg/mL": "pg/mL"}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods,.hl7,.json"}),
    )

    def __init__(self, clinics: list[Clinic], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.clinics = {clinic.code: clinic for clinic in clinics}
        choices = [(clinic.code, clinic.name) for clinic in clinics]
        if len(clinics) > 1:
            choices.insert(0, ("", str(_("As the file or its tubes say"))))
        self.fields["clinic"] = forms.ChoiceField(
            label=_("Clinic"), choices=choices, required=len(clinics) <= 1
        )
        limit = _("CSV, TSV, XLSX, XLS, HL7 or FHIR, up to %(size)d MB.")
        self.fields["file"].help_text = limit % {"size": MAX_UPLOAD_MEGABYTES}

    def clean_file(self) -> UploadedFile:
        file = self.cleaned_data["file"]
        if file.size > MAX_UPLOAD_MEGABYTES * 2**20:
            raise forms.ValidationError(_("The file is too large. Split it, or use import_file."))
        return file

    def clean_clinic(self) -> Clinic | None:
        return self.clinics.get(self.cleaned_data["clinic"])


class MeaningField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, **options: Any) -> None:
        choices = {code: label for code, (_field, _value, label) in meanings.MEANINGS.items()}
        choices[meanings.NOTHING] = _("None of these")
        super().__init__(label=_("What does the remark mean?"), choices=choices, **options)


class MeaningForm(forms.Form):
    meaning = MeaningField()


class FileQuestionsForm(forms.Form):
    """Questions about a file. Their keys hold the file's own words, so fields are numbered."""

    def __init__(self, given: dict[str, str], data: Any) -> None:
        super().__init__(data)
        self._given = given
        self.keys: dict[str, str] = {}

    def _add_choice(
        self, key: str, label: Any, options: Any, widget: Any = None, initial: str | None = None
    ) -> forms.BoundField:
        initial = self._answer(key) if initial is None else initial
        field = forms.ChoiceField(
            label=label, choices=options, initial=initial, required=False, widget=widget
        )
        field.widget.attrs["class"] = "" if widget else "form-select form-select-sm"
        return self._add(key, field)

    def _answer(self, key: str) -> str:
        return self._given.get(key, "")

    def _add(self, key: str, field: forms.Field) -> forms.BoundField:
        name = f"answer{len(self.keys)}"
        self.keys[name], self.fields[name] = key, field
        return self[name]


class MappingForm(FileQuestionsForm):
    """The file's open questions, its held rows, and what each of its columns is read as."""

    def __init__(self, import_: Import, data: Any = None) -> None:
        super().__init__(import_.answers, data)
        self.import_ = import_
        self.asked, self.offered = [], []
        for key, (title, text, options) in import_.questions.items():
            worded = {code: in_active_language(label) for code, label in options.items()}
            if key in OPTIONAL:
                self.offered.append(self._add_ticks(key, in_active_language(text), worded))
            elif options:
                field = self._add_choice(key, in_active_language(text), worded, forms.RadioSelect)
                self.asked.append((title, field))
        self.has_unread_input = any(map(_is_unread_input, import_.columns))
        self.columns = list(self._columns())
        self.options = [
            self._add_choice(key, label, options)
            for key, label, options in (
                ("unit:g17", _("Unit of gastrin-17, where the file gives none"), _GASTRIN_UNITS),
                ("encoding", _("Encoding, if names look wrong"), _ENCODINGS),
            )
            if key not in import_.questions
        ]
        if import_.columns and "screening_date" not in import_.questions:
            label, day = _("Screening date, where a row has none"), self._answer("screening_date")
            self.options.append(self._add("screening_date", date_field(label, initial=day)))
        self.held = [(row, self._add_meaning(row.number)) for row in to_settle(import_)]

    def answers(self) -> dict[str, str]:
        """Those given before, with what was changed here."""
        changed = {}
        for name in self.changed_data:
            value = self.cleaned_data[name]
            # A browser sends nothing for boxes that are all unticked.
            if name in self.data or (isinstance(value, list) and "has_ticks" in self.data):
                changed[self.keys[name]] = "|".join(value) if isinstance(value, list) else value
        # If the file is read in another way, the meanings given to its remarks no longer hold.
        is_read_anew = any(
            key in ("sheet", "encoding") or (key.startswith("column:") and value in _WITH_REMARKS)
            for key, value in changed.items()
        )
        return {
            key: value
            for key, value in (self.import_.answers | changed).items()
            if not key.startswith("row:") or (value and not is_read_anew)
        }

    def _columns(self) -> Iterator[tuple[forms.BoundField, str, bool]]:
        """Each with its first cell, and whether it is read. Unread inputs come first."""
        labels = {**_NOT_READ, **targets()}
        shown = [column for column in self.import_.columns if column[1] not in BESIDES_FIELDS]
        shown.sort(key=lambda column: not _is_unread_input(column))
        for title, target, example in shown[:MAX_MAPPED_COLUMNS]:
            own = {} if target in labels else {target: _("Unit or flag")}
            field = self._add_choice(f"column:{title}", title, own | labels, initial=target)
            yield field, example, target not in _NOT_READ

    def _add_ticks(self, key: str, label: str, options: Any) -> forms.BoundField:
        if len(options) > 1:
            return self._add_choice(key, label, options, forms.RadioSelect)
        field = forms.MultipleChoiceField(
            label=label,
            choices=options,
            initial=ticked(self._answer(key)),
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
        return self._add(key, field)

    def _add_meaning(self, number: int) -> forms.BoundField:
        key = f"row:{number}"
        initial = list(filter(None, self._answer(key).split("|")))
        return self._add(key, MeaningField(initial=initial, required=False))


def _is_unread_input(column: list[str]) -> bool:
    title, target, _example = column
    return target == UNREAD and looks_like_an_input(title)
