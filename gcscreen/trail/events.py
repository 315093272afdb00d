"""Pages of audit events, newest first, at a cost that does not grow with the trail."""

from typing import NamedTuple

from django.db.models import Q, QuerySet

from gcscreen.audit.models import AuditEvent

PAGE_SIZE = 50
# A filter that matches little stops here, and offers to look further back.
MOST_SEARCHED = 20_000


class Page(NamedTuple):
    events: list[AuditEvent]
    # The oldest event searched, if there may be older ones.
    reached: AuditEvent | None


def page_of(scope: QuerySet[AuditEvent], wanted: Q, before: int | None) -> Page:
    """`scope` must follow an index; `wanted` need not."""
    newest = scope.filter(**{"pk__lt": before} if before else {}).order_by("-pk")
    ids = newest.values_list("pk", flat=True)
    top, floor = ids.first(), ids[MOST_SEARCHED - 1 : MOST_SEARCHED].first()
    searched = newest.filter(wanted, pk__range=(floor or 0, top or 0))
    events = list(searched[: PAGE_SIZE + 1])
    if len(events) > PAGE_SIZE:
        return Page(events[:PAGE_SIZE], events[PAGE_SIZE - 1])
    return Page(events, AuditEvent.objects.get(pk=floor) if floor else None)
