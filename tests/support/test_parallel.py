import itertools
import threading

from doudizhu.support.parallel import in_parts, map_ahead, splitting_kernels


def test_map_ahead_keeps_order_and_stays_near_its_caller():
    started, second_is_done = [], threading.Event()

    def work(item):
        started.append(item)
        if item == 0:
            second_is_done.wait()
        second_is_done.set()
        return item

    results = map_ahead(work, itertools.count(), workers=2)
    assert list(itertools.islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()
    assert len(started) <= 7


def test_a_kernel_is_split_between_workers_only_where_that_is_asked():
    parts = []

    def kernel(first, stop, meeting):
        meeting.wait(timeout=30)  # so they all run at once
        parts.append((first, stop))

    with splitting_kernels(3):
        in_parts(kernel, 3001, threading.Barrier(3))
        in_parts(kernel, 9, threading.Barrier(1))
    in_parts(kernel, 5000, threading.Barrier(1))
    assert sorted(parts) == [(0, 9), (0, 1000), (0, 5000), (1000, 2000), (2000, 3001)]
