import itertools
import threading

from doudizhu.support.parallel import map_ahead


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
