"""How functions of this package are compiled. None of them holds the GIL."""

import hashlib
from collections.abc import Callable
from importlib.resources import files
from typing import Any, TypeVar, cast

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"nogil": True, "fastmath": True, "error_model": "numpy"}
_INNER = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def _source_digest() -> str:
    sources = sorted(
        file.read_bytes() for file in files("tagger").iterdir() if file.name.endswith(".py")
    )
    return hashlib.sha256(b"".join(sources)).hexdigest()[:8]


_SOURCE_DIGEST = _source_digest()


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls, and keep the result on disk."""
    # numba misses a change to a callee in another file, and would run stale code after an
    # upgrade. It names cache files by qualified name, so the name carries the package's digest.
    function.__qualname__ += f"_{_SOURCE_DIGEST}"
    return cast(_Function, njit(cache=True, **_OPTIONS)(function))


def step(function: _Function) -> _Function:
    """Compile a function that only kernels call, and that allocates nothing.

    It is built without numba's runtime, which would count references to every array passed,
    atomically, on every call.
    """
    return cast(_Function, njit(_nrt=False, forceinline=True, **_INNER, **_OPTIONS)(function))


def allocating_step(function: _Function) -> _Function:
    """Compile a function that only kernels call, and that makes arrays."""
    return cast(_Function, njit(**_INNER, **_OPTIONS)(function))
