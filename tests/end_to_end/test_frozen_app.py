"""The parts of the frozen app that can be tried without building it."""

import multiprocessing
import os
import plistlib
import time
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path

import pytest

from annotator_app.simulation.processes import complete_in_processes
from shipping import contents, identity
from tagger import _compiler

QT = "PySide6/Qt"


def test_a_library_goes_only_if_nothing_but_unused_plugins_loads_it():
    pdf = f"{QT}/lib/QtPdf.framework"
    links = {
        f"{QT}/plugins/platforms/libqcocoa.dylib": ["@rpath/QtGui"],
        f"{QT}/plugins/imageformats/libqpdf.dylib": ["@rpath/QtGui", "@rpath/QtPdf"],
        f"{QT}/lib/QtGui.framework/Versions/A/QtGui": ["LIBZ.dylib"],
        f"{pdf}/Versions/A/QtPdf": ["libz.dylib", "libjpeg.dylib"],
        "libz.dylib": [],
        "libjpeg.dylib": [],
        "loaded-by-ctypes.dylib": [],
    }
    entries = [(name, name, "BINARY") for name in links]
    entries += [("QtPdf", f"{pdf}/Versions/A/QtPdf", "SYMLINK"), (f"{pdf}/Info.plist", "", "DATA")]
    kept = {Path(name).name for name, _, _ in contents.needed_files(entries, links.get)}
    assert kept == {"libqcocoa.dylib", "QtGui", "libz.dylib", "loaded-by-ctypes.dylib"}


def test_the_build_stops_if_it_would_leave_out_what_the_program_imports(monkeypatch):
    monkeypatch.setattr(contents, "PACKAGES", ["tagger"])
    monkeypatch.setattr(contents, "_UNUSED", ["scipy.stats", "scipy.sparse"])
    with pytest.raises(SystemExit, match=r"imports scipy\.sparse\. "):
        contents.excluded_modules()


def test_the_bundle_owns_the_project_type_that_it_declares():
    plist = plistlib.loads(plistlib.dumps(identity.macos_plist()))
    (declared,) = plist["UTExportedTypeDeclarations"]
    (owned,) = (kind for kind in plist["CFBundleDocumentTypes"] if kind["LSHandlerRank"] == "Owner")
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == ["roi"]
    assert owned["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]


def test_no_process_works_on_once_one_has_failed(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    before = multiprocessing.active_children()
    endless = partial(time.sleep, 3600)
    with pytest.raises(ZeroDivisionError):
        list(complete_in_processes({"endless": endless, "bad": partial(divmod, 1, 0)}, 2))
    with pytest.raises(BrokenExecutor):
        list(complete_in_processes({"dies": partial(os._exit, 1)}, 1))
    assert set(multiprocessing.active_children()) <= set(before)


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Gives a kernel's result in a new run of the program, and whether it had to be compiled."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))

    def restart():
        def double(number):
            return 2 * number

        result = _compiler.kernel(double)(21)
        dispatcher = _compiler._dispatchers[double]
        return result, bool(dispatcher.stats.cache_misses)

    return restart


def test_a_kernel_is_compiled_again_after_damage_or_an_upgrade(restart, tmp_path, monkeypatch):
    assert [restart(), restart()] == [(42, True), (42, False)]
    for file in tmp_path.rglob("*.nb?"):
        file.write_bytes(b"")
    assert [restart(), restart()] == [(42, True), (42, False)]
    monkeypatch.setattr(_compiler, "_source_digest", lambda: "upgraded")
    assert restart() == (42, True)


@pytest.mark.parametrize("step", ["tempfile.TemporaryFile", "os.replace"])
def test_a_kernel_runs_where_nothing_can_be_written(restart, step, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("No space left on device")

    monkeypatch.setattr(step, refuse)
    assert restart() == (42, True)
