"""What the load benchmark's nurses do, and how long each request takes them."""

import re
import time
from collections import Counter, defaultdict
from math import ceil
from random import Random

from tests.operations.whole.visitor import SAMPLE, Answer, Visitor

SHARES = {
    "search by ID": 15,
    "search by phone": 10,
    "search by name": 15,
    "worklist": 30,
    "home": 10,
    "save": 20,
    "book": 5,
    "scan tubes": 3,
    "outbox": 2,
}
RESULTS = {"pg1": "100", "pg2": "10", "g17": "3.0", "hp_igg": "10"}
KNOWN_PATIENTS = 60
TUBES_AT_A_TIME = 5
PAGES = {"home": "/", "outbox": "/texts/"}
_FREE_PLACE = re.compile(r'name="place"[^>]*value="([^"]+)"')


class Timings:
    def __init__(self) -> None:
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []

    def p95(self, kind: str) -> float:
        return self._centile(kind, 95)

    def summary(self) -> dict[str, object]:
        lines = {
            kind: {"requests": len(taken)}
            | {f"p{centile}_ms": round(self._centile(kind, centile)) for centile in (50, 95, 100)}
            for kind, taken in sorted(self.milliseconds.items())
        }
        return {**lines, "errors": Counter(self.errors)}

    def _centile(self, kind: str, centile: int) -> float:
        taken = sorted(self.milliseconds[kind])
        return taken[ceil(len(taken) * centile / 100) - 1]


class Nurse:
    def __init__(self, port: int, number: int, desk: dict) -> None:
        self.visitor, self.random = Visitor(port, desk["session"]), Random(number)
        self.number, self.desk = number, desk
        self.saved: list[str] = []
        self.screenings: list[int] = []
        self._registered = 0

    def choose(self) -> str:
        return self.random.choices(list(SHARES), list(SHARES.values()))[0]

    def act(self, kind: str, timings: Timings, due: float | None = None) -> None:
        """Every request that a browser makes for it: the form before, and the page after."""
        started = due or time.monotonic()

        def timed(name: str, answer: Answer, is_right: bool) -> None:
            nonlocal started
            timings.milliseconds[name].append(1000 * (time.monotonic() - started))
            started = time.monotonic()
            if not is_right:
                timings.errors.append(f"{name}: {answer.status}")

        def opened(name: str, path: str) -> str:
            answer = self.visitor.get(path)
            timed(name, answer, answer.status == 200)
            return answer.text

        if kind in (*PAGES, "worklist"):
            opened(kind, PAGES.get(kind) or self.random.choice(self.desk["lists"]))
            return
        if kind == "book":
            if self.desk["to_book"]:
                page = f"/screenings/{self.desk['to_book'].pop()}/book/"
                place = self.random.choice(_FREE_PLACE.findall(opened("free places", page)))
                answer = self.visitor.post(page, place=place)
                # A colleague may have taken the place meanwhile, and the page then says so.
                timed(kind, answer, answer.status in (200, 302))
            return
        if kind == "scan tubes":
            numbers = "\n".join(self.random.choices(self.desk["tubes"], k=TUBES_AT_A_TIME))
            answer = self.visitor.post("/tubes/scan/", numbers=numbers, event="received")
            timed(kind, answer, answer.status == 302)
            opened("scanned tubes", "/tubes/scan/")
            return
        if kind == "save alone":
            answer = self._save()
            timed("save", answer, answer.is_saved)
            return
        if kind == "save to a known patient":
            page = f"/screenings/{self.random.choice(self.screenings)}/consent/"
            answer = self.visitor.post(page, consent="yes", reason=str(started))
            timed("save", answer, answer.is_saved)
            return
        if kind == "save":
            opened("intake form", "/new/")
            answer = self._save()
            timed(kind, answer, answer.is_saved)
        else:
            query = self.random.choice(self.desk["patients"])[list(SHARES).index(kind)]
            answer = self.visitor.post("/search/", query=query)
            timed(kind, answer, "/screenings/" in answer.location + answer.text)
        if answer.location:
            opened("result page", answer.location)

    def _save(self) -> Answer:
        self._registered += 1
        code = f"L{self.number}-{self._registered}"
        answer = self.visitor.register(code, **RESULTS, **SAMPLE)
        self.saved += [code] * answer.is_saved
        return answer


def sign_in(count: int) -> tuple[str, list]:
    """Runs on the site. A manager of every clinic, and each nurse's session and work."""
    from django.urls import reverse

    from gcscreen.clinics.models import Clinic
    from gcscreen.screening.models import Screening
    from gcscreen.screening.queries.tubes import outstanding
    from gcscreen.screening.queries.worklists import WORKLISTS
    from tests.operations.whole.inside import signed_in

    # The worker sends texts only by day.
    Clinic.objects.update(time_zone=f"Etc/GMT{time.gmtime().tm_hour - 12:+d}")
    clinics = list(Clinic.objects.order_by("pk").values_list("pk", flat=True))
    lists = [reverse("worklist", args=[name]) for name in WORKLISTS]
    nurses = []
    for number in range(count):
        clinic = clinics[number % len(clinics)]
        own = Screening.objects.filter(clinic=clinic)
        known = own.order_by("date").values_list("patient__code", "patient__phone", "patient__name")
        to_book = own.filter(step="to_book").values_list("id", flat=True)
        colleague, colleagues = number // len(clinics), ceil(count / len(clinics))
        desk = {
            "session": signed_in("nurse", [clinic]),
            "patients": list(known[:KNOWN_PATIENTS]),
            "lists": lists,
            "to_book": list(to_book.order_by("id"))[colleague::colleagues],
            "tubes": list(outstanding([clinic]).values_list("number", flat=True)) or ["NONE"],
        }
        nurses.append(desk)
    return signed_in("manager", clinics), nurses
