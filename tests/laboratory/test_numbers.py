"""The site's specimen numbers, and their barcodes."""

import re
from random import Random

import pytest
import zxingcpp
from PIL import Image, ImageDraw

from gcscreen.core.templatetags.barcodes import barcode
from gcscreen.screening.services import specimen_numbers
from scoring.problems import Problem
from tests.laboratory.tubes import drawn


def test_a_number_that_is_taken_is_not_given_again(db, monkeypatch):
    draws = iter([7, 7, 7, 8, 8, 7, 9])
    monkeypatch.setattr("secrets.randbelow", lambda _limit: next(draws))
    given = specimen_numbers.issue(2) + specimen_numbers.issue(1)
    assert [number[:-1] for number in given] == ["GS000000007", "GS000000008", "GS000000009"]


def test_every_wrong_swapped_dropped_or_doubled_digit_is_caught(db):
    for number in specimen_numbers.issue(20):
        specimen_numbers.check_typing(number.lower())
        slips = set()
        for at in range(2, len(number)):
            before, digit, after = number[:at], number[at], number[at + 1 :]
            slips |= {before + other + after for other in (*"0123456789", "", digit * 2)}
            slips.add(before + after[:1] + digit + after[1:])
        for slip in slips - {number}:
            with pytest.raises(Problem, match="mistyped"):
                specimen_numbers.check_typing(slip)


def test_only_the_laboratorys_numbers_may_be_used_again(clinic, other_clinic):
    (ours,) = specimen_numbers.issue(1)
    drawn(clinic, ours, days_ago=400), drawn(clinic, "11", days_ago=400), drawn(clinic, "12")
    specimen_numbers.check_is_free(clinic, "11")
    specimen_numbers.check_is_free(other_clinic, "12")
    for at, number in ((other_clinic, ours), (clinic, "12")):
        with pytest.raises(Problem, match="Another tube"):
            specimen_numbers.check_is_free(at, number)


def test_a_number_is_given_only_for_blood_drawn_at_a_clinic_that_tracks_it(clinic):
    assert specimen_numbers.numbered(clinic, {"fasting": "yes"}) == {"fasting": "yes"}
    clinic.tracks_specimens = True
    assert specimen_numbers.numbered(clinic, {}) == {}
    assert specimen_numbers.is_ours(
        specimen_numbers.numbered(clinic, {"fasting": "no"})["specimen_id"]
    )


def read(svg):
    picture = Image.new("L", (2 * int(re.search(r'viewBox="0 0 (\d+)', svg)[1]), 20), 255)
    for left, width in re.findall(r"M(\d+) 0h(\d+)", svg):
        ImageDraw.Draw(picture).rectangle(
            (2 * int(left), 0, 2 * (int(left) + int(width)) - 1, 20), 0
        )
    return [found.text for found in zxingcpp.read_barcodes(picture)]


def test_a_barcode_holds_the_text_whatever_the_laboratory_numbers_its_tubes_with():
    random = Random(1)
    texts = [f"{first:02}1234" for first in range(100)] + ["99", "991", '<a href="x">']
    texts += [
        "".join(random.choices("00123456789ABZaz-/.", k=random.randint(2, 20))) for _ in range(200)
    ]
    assert [read(barcode(text)) for text in texts] == [[text] for text in texts]
    assert barcode("血001") == ""
