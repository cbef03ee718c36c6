"""Local worker processes for the frozen app, where joblib's cannot start."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from threading import Thread
from typing import Final, TypeVar

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")

_THREAD_LIMITS: Final = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def complete_in_processes(
    tasks: Mapping[_Key, Callable[[], _Result]], n_jobs: int
) -> Iterator[tuple[_Key, _Result]]:
    """Each task's result, as soon as it is done. No process outlives an error or an interrupt."""
    for name in _THREAD_LIMITS:  # Or each process would start a thread for every core.
        os.environ.setdefault(name, "1")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(n_jobs, multiprocessing.get_context("spawn"), _follow_parent) as pool:
        try:
            keys = {pool.submit(task): key for key, task in tasks.items()}
            for future in as_completed(keys):
                yield keys[future], future.result()
        except BaseException:
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()
            raise


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports it, once.
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
