"""A signed-in browser, as far as a server can tell."""

import csv
import io
import re
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from typing import NamedTuple
from urllib.parse import urlencode

from tests.operations.whole.sites import ROOT, eventually

CSRF_TOKEN = "t" * 32
COHORT = ROOT / "tests" / "data" / "derivation_cohort.csv"
# What the intake page needs beside an ID and a name.
ANSWERS = {
    "sex": "male",
    "birth_date": "1970-06-15",
    "screening_date": "2026-03-31",
    "consent": "yes",
    "symptoms": "none",
    "exclusions": "none",
    "acid_suppressant": "no",
    "pickled_food": "occasional",
    "fried_food": "occasional",
}
SAMPLE = {"acid_suppressant": "no", "fasting": "yes", "g17_delayed": "no"}


class Answer(NamedTuple):
    status: int  # 0 if there was none.
    text: str = ""
    location: str = ""

    @property
    def is_saved(self):
        return self.status == 302 and self.location.startswith("/screenings/")


class Visitor:
    def __init__(self, port, session=""):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self._headers = {
            "Accept": "text/html",
            # As nginx asks, so that each request goes to whichever process is free.
            "Connection": "close",
            "Cookie": f"sessionid={session}; csrftoken={CSRF_TOKEN}",
            "X-CSRFToken": CSRF_TOKEN,
        }

    def get(self, path):
        return self._send("GET", path)

    def post(self, path, **fields):
        return self._send("POST", path, urlencode(fields), "application/x-www-form-urlencoded")

    def register(self, code, **changes):
        return self.post("/new/", **ANSWERS | {"patient_id": code, "name": _name(code)} | changes)

    def start_import(self, content):
        """Upload a file, wait for its preview and confirm it. Returns the import's page."""
        page = self.upload(content)
        self.confirm(page)
        return page

    def upload(self, content):
        head = b'--part\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
        body = head + content + b"\r\n--part--\r\n"
        page = self._send("POST", "/imports/", body, "multipart/form-data; boundary=part").location
        assert page, "The upload was refused"
        self.outcome(page)
        return page

    def confirm(self, page):
        seen = re.search(r'name="seen" value="(\d+)"', self.outcome(page))[1]
        self.post(f"{page}act/", action="confirm", seen=seen)

    def outcome(self, page, seconds=600):
        """An import's page, once its job has ended."""
        return eventually(
            lambda: 'name="seen"' in (text := self.get(page).text) and text, seconds, pause=0.25
        )

    def _send(self, method, path, body=None, kind="text/plain"):
        headers = self._headers | {"Content-Type": kind}
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            text = response.read().decode()
            return Answer(response.status, text, response.getheader("Location", ""))
        except (OSError, HTTPException):
            self._connection.close()
            return Answer(0)


def cohort(rows, clinics):
    """A CSV file of new patients, spread over the clinics with these codes."""
    header, *people = csv.reader(COHORT.read_text().splitlines())
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    for number, (_clinic, _id, *rest) in enumerate(islice(cycle(people), rows)):
        writer.writerow([clinics[number % len(clinics)], f"FILE{number:07}", *rest])
    return text.getvalue().encode()


def _name(code):
    """One that no other code has, so that the page suspects no duplicate."""
    return "Test " + "".join(chr(97 + int(each, 16)) for each in code.encode().hex())
