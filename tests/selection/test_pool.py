import numpy as np
import pytest

from selection import Pool
from tagger import NO_TAG, Text

TEXT = Text.from_sentences([["a", "b"]])


@pytest.mark.parametrize(
    ("sentences", "first_copies"),
    [
        (["ab", "ba", "", "ab", "c", "", "ba"], [0, 1, 2, 0, 4, 2, 1]),
        (["a", "b"], [0, 1]),
        ([], []),
    ],
)
def test_copies_have_the_same_words_in_the_same_order(sentences, first_copies):
    assert Pool(Text.from_sentences(map(list, sentences))).first_copies.tolist() == first_copies


@pytest.mark.parametrize("field", ["tags", "suggestions"])
@pytest.mark.parametrize("tag", [1.5, np.nan, 2**32 + 1, 2**70, -2, "NOUN", None])
def test_what_is_no_tag_is_refused_and_not_cast_to_one(field, tag):
    with pytest.raises(ValueError, match="tags must be NO_TAG or whole numbers"):
        Pool(TEXT, **{field: np.array([0, tag])})


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64, np.float64, object])
def test_whole_numbers_of_any_type_are_copied(dtype):
    pool = Pool(TEXT, given := np.array([3, NO_TAG], dtype))
    given[0] = 0
    assert (pool.tags.tolist(), pool.tags.dtype) == ([3, NO_TAG], np.int32)
