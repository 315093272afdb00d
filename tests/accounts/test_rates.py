from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import connection

from gcscreen.accounts.rates import seconds_to_wait, too_many_requests

MINUTE = timedelta(minutes=1)


def test_each_caller_has_an_allowance_that_comes_back(db, wait, django_assert_num_queries):
    assert [seconds_to_wait("a", 2, MINUTE) for _ in range(2)] == [0, 0]
    with django_assert_num_queries(1):
        assert 0 < seconds_to_wait("a", 2, MINUTE) <= 60
    assert seconds_to_wait("b", 2, MINUTE) == 0
    wait(1)
    assert [bool(seconds_to_wait("a", 2, MINUTE)) for _ in range(3)] == [False, False, True]


def test_servers_that_count_at_once_admit_exactly_the_limit(transactional_db):
    def admitted(_):
        try:
            return sum(not seconds_to_wait("a", 15, timedelta(hours=1)) for _ in range(10))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(admitted, range(4))) == 15


def test_the_refusal_says_when_to_come_back(rf):
    response = too_many_requests(rf.get("/"), 61)
    assert (response.status_code, response["Retry-After"]) == (429, "61")
    assert "2 minutes" in response.text
