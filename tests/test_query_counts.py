from django.db import connection
from django.test.utils import CaptureQueriesContext

from gcscreen.clinics.models import Clinic, Membership
from tests.every_url import page_urls
from tests.people import make_staff, screen


def test_no_page_makes_more_queries_for_more_rows_and_only_charts_load_plotly(sign_in, clinic):
    client = sign_in("administrator")
    Membership.objects.create(staff=client.staff, role="clinician")
    cancer = {"gastroscopy_date": "2026-04-10", "finding": "gastric_cancer"}
    urls = page_urls(screen(clinic, **cancer))

    def grow(start, stop):
        for number in range(start, stop):
            another = Clinic.objects.create(code=f"C{number}", name=f"Clinic {number}")
            make_staff("nurse", another)
            screen(another, **cancer)
            screen(clinic, patient_id=f"U{number}", symptoms="melaena")
            screen(clinic, screening_date=f"{2010 + number}-01-01")

    def queries(url):
        with CaptureQueriesContext(connection) as made:
            page = client.get(url).getvalue()
        assert (b"plotly" in page) <= (b"data-figure" in page), url
        return len(made)

    grow(0, 2)
    for url in urls.values():
        client.get(url)  # A first visit may fill a cache.
    before = {name: queries(url) for name, url in urls.items()}
    grow(2, 12)
    assert [name for name, url in urls.items() if queries(url) > before[name]] == []
