import multiprocessing

import pytest

from hotdice.engines.native.workers import run_together


def test_a_failure_in_another_thread_is_raised():
    with pytest.raises(ZeroDivisionError):
        run_together(lambda share: 1 / share, [1, 0])


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_process_gets_threads_of_its_own():
    run_together(abs, [1, 2])
    child = multiprocessing.get_context("fork").Process(target=run_together, args=(abs, [1, 2]))
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
