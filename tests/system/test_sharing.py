import threading

from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.pipeline.threads import map_in_threads
from comealps_datasets.system.sharing import with_idle_threads

HUNG = 120  # seconds; it only keeps a failure from hanging the suite


@given(st.lists(st.lists(st.integers(), max_size=6), max_size=12), st.integers(1, 3))
def test_results_keep_their_order_however_busy_the_threads_are(documents, workers):
    found = map_in_threads(lambda items: with_idle_threads(str, items), documents, workers)
    assert list(found) == [list(map(str, items)) for items in documents]


def test_one_document_gets_the_idle_thread_too():
    together = threading.Barrier(2, timeout=HUNG)

    def piece(_):
        together.wait()
        return threading.get_ident()

    (threads,) = map_in_threads(lambda items: with_idle_threads(piece, items), [range(2)], 2)
    assert len(set(threads)) == 2
