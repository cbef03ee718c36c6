"""Doing independent pieces of work in parallel: on this machine, or on a Dask cluster."""

import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Final, TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config

from annotator_app import DISTRIBUTION
from annotator_app.errors import UserError
from annotator_app.simulation.processes import complete_in_processes

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")

_CONNECT_SECONDS: Final = 10


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes, by default one for each core; or the cluster at `scheduler`."""

    jobs: int | None = None
    scheduler: str | None = None

    def complete(
        self, tasks: Mapping[_Key, Callable[[], _Result]]
    ) -> Iterator[tuple[_Key, _Result]]:
        """Each task's result, as soon as it is done."""
        if not tasks:
            return
        n_jobs = min(self.jobs or cpu_count(), len(tasks))
        try:
            if _is_frozen() and self.scheduler is None and n_jobs > 1:
                # joblib's processes are started as `python -m`, which a frozen app cannot do.
                yield from complete_in_processes(tasks, n_jobs)
                return
            with self._backend(n_jobs), warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*tasks.*", module="joblib")  # If stopped early.
                parallel = Parallel(return_as="generator_unordered", batch_size=1)
                yield from parallel(delayed(_keyed)(key, task) for key, task in tasks.items())
        except BrokenExecutor as error:
            raise UserError(
                "A worker process died, perhaps for lack of memory. Try fewer --jobs."
            ) from error

    @contextmanager
    def _backend(self, n_jobs: int) -> Iterator[None]:
        if self.scheduler is None:
            with parallel_config(n_jobs=n_jobs):
                yield
            return
        if _is_frozen():
            raise UserError(
                "A cluster needs Dask, which the app lacks. Install with Python instead."
            )
        try:
            from distributed import Client
        except ImportError:
            raise UserError(f'A cluster needs Dask: pip install "{DISTRIBUTION}[dask]".') from None
        try:
            client = Client(self.scheduler, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot use a Dask scheduler at {self.scheduler}: {error}") from error
        with client, parallel_config("dask", n_jobs=-1):
            yield


def _is_frozen() -> bool:
    return getattr(sys, "frozen", False)


def _keyed(key: _Key, task: Callable[[], _Result]) -> tuple[_Key, _Result]:
    return key, task()
