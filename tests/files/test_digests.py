import hashlib
import itertools

import pytest

from annotator_app.corpus.reading import read_documents
from annotator_app.files import digests


@pytest.mark.parametrize(
    ("first", "copy"),
    list(
        itertools.permutations([b"a/X\nb/X\n", b"a/X\r\nb/X\r\n", b"\xef\xbb\xbfa/X\r\nb/X\r\n"], 2)
    ),
)
def test_a_copy_saved_with_other_line_ends_is_a_repeat(cli, tmp_path, monkeypatch, first, copy):
    monkeypatch.setattr(digests, "_CHARACTERS_A_PIECE", 4)  # Which falls within a CRLF.
    (folder := tmp_path / "corpus").mkdir()
    (folder / "1.txt").write_bytes(first)
    (folder / "2.txt").write_bytes(copy)
    (document,) = read_documents([folder])
    assert document.digest == hashlib.sha256(first).hexdigest()
    cli("new", project := tmp_path / "p.roi", folder / "1.txt")
    assert "1.txt has the same text" in cli("add", project, folder / "2.txt", fails=True)
