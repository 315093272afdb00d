from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from time import sleep

import pytest

from gcscreen.operations.turns import InTurn


def test_requests_within_their_turn_never_overlap_even_after_a_failure():
    seen = []

    def application(number):
        seen.append(number)
        sleep(0.002)
        seen.append(number)
        return 1 / number

    serve = InTurn(application, seconds=60)
    with pytest.raises(ZeroDivisionError):
        serve(0)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(serve, [1, 2, 4, 5])) == [1, 0.5, 0.25, 0.2]
    assert seen[::2] == seen[1::2]


def test_a_slow_request_does_not_hold_up_the_next():
    serve = InTurn(Barrier(3, timeout=60).wait, seconds=0.01)
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(serve, [None] * 3)) == [0, 1, 2]
