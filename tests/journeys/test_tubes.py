"""Labels as a printer gets them, read by a barcode library; and the grid by keyboard."""

import io
import re

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from gcscreen.clinics.models import Clinic
from gcscreen.screening.services import specimen_numbers
from tests.journeys.browsing import browse_as, printed_pages
from tests.laboratory.tubes import drawn, status_of
from tests.people import make_staff

DOTS_TO_THE_INCH = 203  # The coarsest usual label printer.


def scanned(browser, page):
    """What each label reads as, in black and white at a printer's resolution."""
    printer = browser.new_context(device_scale_factor=DOTS_TO_THE_INCH / 96, bypass_csp=True)
    paper = printer.new_page()
    paper.emulate_media(media="print")
    paper.set_content(
        page.content().replace('href="/static', f'href="{page.evaluate("origin")}/static')
    )
    picture = Image.open(io.BytesIO(paper.screenshot(full_page=True))).convert("L")
    printer.close()
    found = zxingcpp.read_barcodes(picture.point(lambda grey: 255 * (grey > 127)), zxingcpp.Code128)
    return {each.text for each in found}


def millimetres(page):
    box = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", page.pdf(prefer_css_page_size=True))
    return [round(float(points) * 25.4 / 72) for points in box.groups()]


def test_printed_labels_can_be_scanned_and_their_results_keyed(browser, page, clinic):
    Clinic.objects.update(tracks_specimens=True)
    numbers = [*specimen_numbers.issue(2), "9912", "2026-A/0153"]
    for number in numbers:
        drawn(clinic, number, name="欧阳修远")
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/")
    page.get_by_role("link", name="Label and send tubes").click()
    page.get_by_role("button", name="Print labels").click()
    page.get_by_label("Labels already used").fill("41")
    with page.expect_navigation():
        page.get_by_label("Labels already used").press("Enter")
    assert scanned(browser, page) == set(numbers)
    assert (printed_pages(page), millimetres(page)) == (2, [210, 297])
    with page.expect_navigation():
        page.get_by_label("Paper").select_option("roll")
    assert scanned(browser, page) == set(numbers)
    assert (printed_pages(page), millimetres(page)) == (4, [50, 30])

    page.goto("/results/")
    page.locator("#id_form-15-identifier").focus()
    for number in numbers[:2]:
        page.keyboard.type(f"{number}\n100\n10\n1\n-\n")
    expect(page.locator("#id_form-17-identifier")).to_be_focused()
    expect(page.get_by_text("欧阳修远")).to_have_count(2)
    assert status_of(*numbers[:2]) == ["drawn", "drawn"]
    with page.expect_navigation():
        page.locator("#id_form-17-identifier").evaluate(
            """(cell, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text", text);
                cell.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
            }""",
            "9912\t100\t10\t1\t5\n",
        )
    expect(page.get_by_text("欧阳修远")).to_have_count(3)
    page.get_by_role("button", name="Save the run").click()
    expect(page.get_by_text("Samples saved: 3.")).to_be_visible()
    assert status_of(*numbers) == ["reported"] * 3 + ["drawn"]
