"""A list's page, its printed form and its spreadsheet. All three come from one query."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import F, OrderBy, QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from more_itertools import chunked

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.pages import Guarded
from gcscreen.clinics.requests import Request
from gcscreen.lists.actions import MOST_CHOSEN
from gcscreen.lists.columns import BulkAction, Cell, Column, RowAction
from gcscreen.lists.filters import Filter, clinics_in_view
from gcscreen.lists.spreadsheet import spreadsheet
from gcscreen.lists.table import Table
from scoring.problems import Problem, check_limit

PAGE_SIZES = (25, 50, 100, 250)
SEEN_AT_A_GLANCE = 10  # A list no longer than this shows no filters.
MOST_PRINTED, MOST_DOWNLOADED = 3000, 50_000
_LOADED_TOGETHER = 1000


class Tab(NamedTuple):
    label: Any
    url: str
    is_current: bool
    size: int | None = None


class ListPage(Guarded):
    """Give a title, columns and `queryset`. Rows have `id`, `clinic_id` and maybe `patient_id`."""

    template_name = "lists/page.html"
    needs = Can.VIEW
    title: Any = ""
    purpose: Any = ""
    when_empty: Any = _("Nobody is on this list")
    columns: Sequence[Column] = ()
    order: Sequence[str] = ()
    filters: Sequence[Filter] = ()
    row_actions: Sequence[RowAction] = ()
    bulk_actions: Sequence[BulkAction] = ()
    starts_ticked = False
    # Whether a bulk action may take rows that are not on the page.
    offers_everyone = True
    offers_clinics = True
    page_size = PAGE_SIZES[0]
    _box_names: Sequence[str] = ()

    def queryset(self) -> QuerySet[Any]:
        """Everyone on the list at `self.clinics`, before any filter."""
        raise NotImplementedError

    def load(self, ids: list[int]) -> list[Any]:
        """The rows of one page, in this order. What costs time to show is fetched here."""
        found = self._unfiltered.filter(pk__in=ids).in_bulk()
        return [found[id] for id in ids if id in found]

    def may(self, action: Can, row: Any) -> bool:
        return self.request.actor.can(action, row.clinic_id)

    def cell(self, column: Column, row: Any) -> Cell:
        is_hidden = column.needs and not self.may(column.needs, row)
        return Cell() if is_hidden else Cell.of(column.show(row))

    def tick(self, row: Any) -> str:
        """What a ticked row sends."""
        return str(row.id)

    def get_columns(self) -> Sequence[Column]:
        return self.columns

    def get_filters(self) -> Sequence[Filter]:
        return self.filters

    def get_tabs(self) -> Sequence[Tab]:
        return ()

    def extra_context(self) -> dict[str, Any]:
        """For a template that extends `lists/page.html`."""
        return {}

    @cached_property
    def clinics(self) -> list[Clinic]:
        return clinics_in_view(self.request, self.needs)

    @cached_property
    def _unfiltered(self) -> QuerySet[Any]:
        return self.queryset()

    @cached_property
    def all_columns(self) -> Sequence[Column]:
        return self.get_columns()

    @cached_property
    def _filters(self) -> Sequence[Filter]:
        return self.get_filters()

    def chosen(self, name: str) -> str:
        return self.request.GET.get(name, "").replace("\0", "").strip()

    def filtered(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        for each in self._filters:
            if value := self.chosen(each.name):
                rows = rows.filter(each.condition(value))
        return rows

    def ids(self) -> Any:
        """Everyone who passes the filters, in the chosen order, as a sequence to slice."""
        rows = self.filtered(self._unfiltered)
        return rows.order_by(*self._chosen_order(), *self.order, "pk").values_list("pk", flat=True)

    def _chosen_order(self) -> list[OrderBy]:
        key = self.chosen("sort")
        for column in self.all_columns:
            if column.sort and key.removeprefix("-") == column.sort_key:
                is_reversed = key.startswith("-")
                return [_ordered(name, is_reversed) for name in column.sort]
        return []

    def rows(self, ids: Sequence[int], audited_as: Action = Action.LIST) -> Iterator[Any]:
        for some in chunked(ids, _LOADED_TOGETHER):
            rows = self.load(some)
            named = (row for row in rows if getattr(row, "patient_id", None))
            patients = ((row.clinic_id, row.patient_id) for row in named)
            audit(self.request.actor.user_id, audited_as, patients)
            yield from rows

    def table(self, ids: Sequence[int], is_plain: bool = False) -> Table:
        """For `lists/table.html`. A plain one has nothing to sort or tick."""
        return Table(self, list(self.rows(ids)), is_plain)

    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
        context: dict[str, Any] = {"view": self, "boxes": []}
        try:
            context["boxes"] = self._boxes()
            ids, context["tabs"] = self.ids(), self.get_tabs()
            if self.chosen("as") == "xlsx":
                return self._download(ids)
            if self.chosen("as") == "print":
                return render(request, "lists/print.html", context | self._printed(ids))
            context |= self._paged(ids) | self.extra_context()
        except Problem as problem:
            return render(request, "lists/page.html", context | {"problem": problem}, status=400)
        return render(request, self.template_name, context)

    def _paged(self, ids: Any) -> dict[str, Any]:
        size = next((n for n in PAGE_SIZES if str(n) == self.chosen("size")), self.page_size)
        shown_at = timezone.now().isoformat()
        page = Paginator(ids, size).get_page(self.chosen("page"))
        table, count = self.table(list(page)), page.paginator.count
        context = {"page": page, "table": table, "rows": table.rows, "size": size}
        if table.bulk_actions and self.offers_everyone and size < count <= MOST_CHOSEN:
            context["everyone"] = " ".join(map(str, ids[0:count]))
        return context | {
            "shown_at": shown_at,
            "is_long": count > SEEN_AT_A_GLANCE,
            "sizes": PAGE_SIZES if count > PAGE_SIZES[0] else (),
        }

    def _printed(self, ids: Any) -> dict[str, Any]:
        self.row_actions = ()
        table = self.table(_at_most(MOST_PRINTED, ids), is_plain=True)
        return {"table": table, "rows": table.rows, "now": timezone.now()}

    def _download(self, ids: Any) -> HttpResponseBase:
        if not self.may_export:
            raise PermissionDenied
        columns = self._exported_columns()
        action = Action.EXPORT_IDENTIFIED if self.may_identify else Action.EXPORT
        rows = self.rows(_at_most(MOST_DOWNLOADED, ids), action)
        cells = ([self.cell(column, row) for column in columns] for row in rows)
        titles = [str(column.title) for column in columns]
        return spreadsheet(self.file_name, titles, cells)

    @property
    def file_name(self) -> str:
        return f"{self.title} {timezone.localdate()}"

    @property
    def may_identify(self) -> bool:
        return self._may_at_every_clinic(Can.EXPORT_IDENTIFIED)

    @property
    def may_export(self) -> bool:
        return bool(self._exported_columns()) and self._may_at_every_clinic(Can.EXPORT)

    def _exported_columns(self) -> list[Column]:
        parts = [part for column in self.all_columns for part in column.parts or [column]]
        return parts if self.may_identify else [part for part in parts if part.is_anonymous]

    def _may_at_every_clinic(self, action: Can) -> bool:
        return all(self.request.actor.can(action, clinic.pk) for clinic in self.clinics)

    def _boxes(self) -> list[dict[str, Any]]:
        boxes: list[dict[str, Any]] = []
        own = self.request.actor.clinics(self.needs)
        if self.offers_clinics and len(own) > 1 and len(self.request.GET.getlist("clinic")) <= 1:
            options = [(clinic.code, clinic.name) for clinic in own]
            boxes.append({"name": "clinic", "label": _("Clinic"), "options": options})
        for each in self._filters:
            if box := each.box(self._unfiltered, self.chosen(each.name)):
                boxes.append(box | {"name": each.name, "label": each.label})
        for box in boxes:
            value = box["value"] = self.chosen(box["name"])
            box["shown"] = dict(box.get("options", ())).get(value, value)
        self._box_names = [box["name"] for box in boxes]
        return boxes

    @property
    def kept(self) -> list[tuple[str, str]]:
        """The parameters that stay when the filters change."""
        dropped = {*self._box_names, "page", "as"}
        sent = self.request.GET.lists()
        return [(name, each) for name, values in sent if name not in dropped for each in values]

    @property
    def unfiltered_url(self) -> str:
        return f"{self.request.path}?{urlencode(self.kept)}"

    @property
    def is_filtered(self) -> bool:
        return any(map(self.chosen, self._box_names))


def _ordered(name: str, is_reversed: bool) -> OrderBy:
    is_descending = name.startswith("-") != is_reversed
    return OrderBy(F(name.removeprefix("-")), descending=is_descending, nulls_last=True)


def _at_most(limit: int, ids: Any) -> list[int]:
    found = list(ids[0 : limit + 1])
    message = gettext("This works for at most %(limit)s rows. Narrow the list with a filter.")
    check_limit(len(found), limit, message)
    return found
