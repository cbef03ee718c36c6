"""Where the frozen app keeps the compiled tagger.

numba's own choice will not do. It depends on the working folder or lies inside the app, which may
be read-only or signed. It is also stamped with the executable, so each of the two would discard
what the other compiled.
"""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

from annotator_app import DISTRIBUTION
from annotator_app.files.user_folders import USUAL_FOLDERS


class Locator:
    """numba's interface. The names of its files carry a digest of the tagger's source."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._line, self._py_file = function.__code__.co_firstlineno, file

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self | None:
        locator = cls(function, file)
        try:
            locator.ensure_cache_path()
        except OSError:
            return None
        return locator

    def get_cache_path(self) -> str:
        return str(USUAL_FOLDERS.user_cache_path / "kernels" / version(DISTRIBUTION))

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=self.get_cache_path()).close()

    def get_source_stamp(self) -> list[str]:
        """numba checks its own version, Python's and the processor."""
        return [version("llvmlite"), version("numpy")]

    def get_disambiguator(self) -> str:
        return str(self._line)
