import pytest

from annotator_app.corpus.import_warnings import warnings_about
from annotator_app.corpus.layers import Layer


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("雨停了以后我们沿着海边走回家。", "no spaces"),
        ("word " * 400, "400 words"),
        ("word\tnote\nrain/NOUN\nfalls/VERB", "tags in its words"),
    ],
)
def test_text_that_was_probably_not_split_well_gets_a_warning(read, text, warning):
    assert warning in "".join(warnings_about([read(text)], Layer.UPOS))
