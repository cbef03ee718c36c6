"""What the worker does with a snapshot."""

import logging
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from annotator_app.errors import CancelledError, Progress
from selection import Lesson, Pool, Snapshot, Strategy, learn, pretag_layers
from tagger import Layer, LayerKind, Text

_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())  # The window keeps a log. A command says it in one line.


class SupersededError(CancelledError):
    """The job ranks by a strategy that is no longer wanted."""


class Learnt(NamedTuple):
    lesson: Lesson
    error: Exception | None = None
    """What an estimator raised, so that the lesson is the default strategy's."""


def run_job(snapshot: Snapshot, progress: Progress) -> Learnt | None:
    compile_kernels(snapshot.layers)
    with (
        ThreadPoolExecutor(os.cpu_count(), initializer=_give_way) as threads,
        suppress(SupersededError),
    ):
        try:
            return Learnt(learn(snapshot, progress=progress, executor=threads))
        except CancelledError:
            raise
        except Exception as error:
            # A third party's estimator is not to take the tagger down with it. If the fault lies
            # elsewhere, this fails too.
            lesson = learn(replace(snapshot, strategy=Strategy(), rivals=()), progress=progress)
            _log.warning("An estimator failed", exc_info=error)
            return Learnt(lesson, error)
    return None


def _give_way() -> None:
    """These threads fill every core, and Linux, unlike others, does not favour the window's."""
    if sys.platform == "linux":  # Only there has each thread a priority of its own.
        with suppress(OSError):
            os.nice(15)


def compile_kernels(layers: Sequence[Layer] = ()) -> None:
    """Pre-tag once on the worker, so that doing it for a key never waits for the compiler."""
    _compile(tuple(layer.kind for layer in layers) or (LayerKind.TAG,))


@cache
def _compile(kinds: tuple[LayerKind, ...]) -> None:
    layers = [Layer(str(n), kind, ["word"]) for n, kind in enumerate(kinds)]
    pool = Pool(Text.from_sentences([["word"]]), [[0]] * len(layers))
    snapshot = Snapshot(pool=pool, n_tags=1, layers=layers)
    pretag_layers(snapshot, 0, learn(snapshot).layered)
