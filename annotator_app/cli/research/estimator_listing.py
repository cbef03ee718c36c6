"""The estimators, as `--help` lists them.

Loading them loads numpy, which would double the time of `--help`. So the listing is kept on disk
for as long as their code stays the same.
"""

import json
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from annotator_app.files.user_folders import FOLDERS

if TYPE_CHECKING:
    from selection import Registry

_Rows = list[tuple[str, str]]


def estimator_listing() -> dict[str, _Rows]:
    """Names and descriptions, under the title of each kind."""
    if "selection" in sys.modules or _has_plugins():
        return _listing()
    file, stamp = FOLDERS.user_cache_path / "estimators.json", _code_stamp()
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = json.loads(file.read_text("utf-8"))[stamp]
        return {title: [(names, about) for names, about in kept[title]] for title in kept}
    listing = _listing()
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({stamp: listing}), "utf-8")
    return listing


def _has_plugins() -> bool:
    from importlib.metadata import entry_points

    return any(group.startswith("roi_annotator.") for group in entry_points().groups)


def _code_stamp() -> str:
    spec = find_spec("selection")
    assert spec is not None
    folder = Path(str(spec.origin)).parent
    code = [Path(sys.executable), *sorted(folder.rglob("*.py"))]  # A frozen app has only the first.
    return " ".join([str(folder), *(f"{f.stat().st_size}@{f.stat().st_mtime_ns}" for f in code)])


def _listing() -> dict[str, _Rows]:
    from selection import BENEFITS, COSTS

    return {"Benefits": _rows(BENEFITS), "Costs": _rows(COSTS)}


def _rows(registry: "Registry") -> _Rows:
    rows = []
    for kind in dict.fromkeys(registry.values()):
        defaults = ", ".join(f"{name}={value:g}" for name, value in kind().values.items())
        about = f"{kind.title or kind.__name__}. {kind.explanation}"
        names = ", ".join(registry.names_of(kind))
        rows.append((names, f"{about}  [{defaults}]" if defaults else about))
    return rows + [(name, f"Cannot be loaded: {why}") for name, why in registry.faults().items()]
