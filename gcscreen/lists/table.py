"""Rows as `lists/table.html` shows them."""

from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from django.urls import reverse

from gcscreen.lists.columns import Column

if TYPE_CHECKING:
    from gcscreen.lists.pages import ListPage


class Heading(NamedTuple):
    title: str
    style: str
    url: str  # It sorts by this column, or turns that order round.
    sorted: str


class Button(NamedTuple):
    label: Any
    url: str
    kind: str


class Line(NamedTuple):
    anchor: str
    name: str
    tick: str
    cells: list[tuple[Heading, str]]
    buttons: list[Button]


class Table:
    def __init__(self, view: "ListPage", rows: list[Any], is_plain: bool) -> None:
        self._view, self.rows, self._is_plain = view, rows, is_plain
        shown = [(each, [view.cell(each, row).html for row in rows]) for each in view.all_columns]
        shown = [(column, cells) for column, cells in shown if any(cells)]
        self.headings = [self._heading(column) for column, _cells in shown]
        self.bulk_actions = [
            action
            for action in (() if is_plain else view.bulk_actions)
            if any(self._is_offered(action, row) for row in rows)
        ]
        self.lines = [
            self._line(row, [cells[at] for _column, cells in shown]) for at, row in enumerate(rows)
        ]
        self.has_buttons = any(line.buttons for line in self.lines)

    def _heading(self, column: Column) -> Heading:
        if self._is_plain or not column.sort:
            return Heading(str(column.title), column.style, "", "")
        query, key = self._view.request.GET.copy(), column.sort_key
        now = {key: "ascending", f"-{key}": "descending"}.get(query.get("sort", ""), "")
        query.pop("page", None)
        query["sort"] = f"-{key}" if now == "ascending" else key
        return Heading(str(column.title), column.style, f"?{query.urlencode()}", now)

    def _is_offered(self, action: Any, row: Any) -> bool:
        return self._view.may(action.needs, row) and action.applies(row)

    def _line(self, row: Any, cells: list[Any]) -> Line:
        view, anchor = self._view, f"row-{row.id}"
        back = quote(f"{view.request.get_full_path()}#{anchor}")
        buttons = [
            Button(each.label, f"{reverse(each.url_name, args=[row.id])}?next={back}", each.kind)
            for each in view.row_actions
            if self._is_offered(each, row)
        ]
        has_tick = any(self._is_offered(action, row) for action in self.bulk_actions)
        name = str(view.cell(view.all_columns[0], row).value)
        pairs = list(zip(self.headings, cells, strict=True))
        return Line(anchor, name, view.tick(row) if has_tick else "", pairs, buttons)
