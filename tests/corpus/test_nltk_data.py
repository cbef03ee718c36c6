import shutil

import nltk
import pytest
from nltk.corpus import reader
from nltk.corpus.util import LazyCorpusLoader

from annotator_app.corpus import nltk_data


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """NLTK data with a tagged corpus in a zip file, a raw one, and one of neither kind."""
    corpora = tmp_path / "nltk_data" / "corpora"
    files = {
        "brown/ca01": "\n\tRain/nn fell/vbd\n",
        "brown/cats.txt": "ca01 news\n",
        "gutenberg/tale.txt": "It rained. We left.",
        "stopwords/english": "the",
    }
    for name, text in files.items():
        (corpora / name).parent.mkdir(parents=True, exist_ok=True)
        (corpora / name).write_text(text)
    shutil.make_archive(corpora / "brown", "zip", corpora, "brown")
    shutil.rmtree(corpora / "brown")
    monkeypatch.setattr(nltk.data, "path", [str(corpora.parent)])
    loaders = {
        "brown": (reader.CategorizedTaggedCorpusReader, r"c[a-z]\d\d", {"cat_file": "cats.txt"}),
        "gutenberg": (reader.PlaintextCorpusReader, r".*\.txt", {}),
    }
    for name, (kind, files, options) in loaders.items():  # A loader remembers where it looked.
        monkeypatch.setitem(vars(nltk.corpus), name, LazyCorpusLoader(name, kind, files, **options))


def test_corpora_of_the_users_nltk_data(installed, cli, tmp_path):
    assert nltk_data.installed() == ["brown", "gutenberg"]
    cli("new", tmp_path / "p.roi", "nltk:brown", "nltk:gutenberg")
    cli("export", tmp_path / "p.roi", tmp_path / "out.txt")
    assert (
        tmp_path / "out.txt"
    ).read_text() == "Rain/NN fell/VBD\nIt/_ rained/_ ./_\nWe/_ left/_ ./_\n"
    assert "It has brown, gutenberg" in cli("add", tmp_path / "p.roi", "nltk:treebank", fails=True)
