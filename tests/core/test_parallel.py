import threading
import time

import pytest

from bayesnb.core import parallel

LARGE = 1 << 30


@pytest.fixture(autouse=True)
def _three_threads(monkeypatch):
    monkeypatch.setattr(parallel, "_allowed_threads", lambda: 3)


def test_results_keep_their_order_whichever_thread_has_them():
    meeting = threading.Barrier(3, timeout=30)

    def task(item):
        meeting.wait()
        return item, threading.get_ident()

    items, threads = zip(*parallel.run(task, range(9), LARGE), strict=True)
    assert (items, len(set(threads))) == (tuple(range(9)), 3)


def test_the_error_is_the_first_items_though_a_later_one_failed_sooner():
    later_failed = threading.Event()

    def task(item):
        later_failed.set() if item else later_failed.wait(30)
        raise ValueError(f"item {item}")

    with pytest.raises(ValueError, match="item 0"):
        parallel.run(task, range(50), LARGE)


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_nothing_more_is_started_after_an_error_or_an_interrupt(error):
    started = []

    def task(item):
        started.append(item)
        if threading.current_thread() is threading.main_thread():
            raise error
        time.sleep(0.01)

    with pytest.raises(error):
        parallel.run(task, range(2000), LARGE)
    assert len(started) < 1000
