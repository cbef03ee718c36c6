import gzip
import io
import tracemalloc
import zipfile

import pytest

from annotator_app import limits
from annotator_app.corpus.reading import read_documents
from annotator_app.errors import UserError


def zipped(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", data)
    return packed.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, zipped])
def test_a_bomb_is_refused_without_being_held(read, pack):
    bomb = pack(b" " * (limits.SMALL_BYTES + 1))
    import openpyxl  # noqa: F401 - so that its import is not counted

    tracemalloc.start()
    with pytest.raises(UserError, match="200 times its size"):
        read(bomb)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < limits.SMALL_BYTES / 4


def test_a_file_that_is_too_large_is_not_read(tmp_path):
    with (path := tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.BYTES + 1)
    with pytest.raises(UserError, match="larger than 1,024 MB"):
        read_documents([path])
