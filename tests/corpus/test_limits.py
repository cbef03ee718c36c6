"""Past a limit a file is refused by name; at it, it is read."""

import pytest

from annotator_app import limits
from annotator_app.errors import UserError

ROW = "{}\t{}\t_\t{}" + "\t_" * 6 + "\n"
SENTENCE_OF = {
    "conllu": lambda pairs: "".join(ROW.format(n, *pair) for n, pair in enumerate(pairs, 1)),
    "tsv": lambda pairs: "".join(f"{word}\t{tag}\n" for word, tag in pairs),
    "tagged": lambda pairs: " ".join(f"{word}/{tag}" for word, tag in pairs),
    "mrg": lambda pairs: "(S " + "".join(f"({tag} {word})" for word, tag in pairs) + ")",
    "text": lambda pairs: " ".join(word for word, _ in pairs),
}
SHAPES = {
    "WORDS_IN_A_SENTENCE": lambda n: [("a", "X")] * n,
    "CHARACTERS_IN_A_WORD": lambda n: [("a" * n, "X")],
    "CHARACTERS_IN_A_TAG": lambda n: [("a", "X" * n)],
    "TAGS": lambda n: [(f"a{tag}", f"X{tag}") for tag in range(n)],
}


@pytest.mark.parametrize(
    ("file_format", "name"),
    [(f, name) for f in SENTENCE_OF for name in SHAPES if f != "text" or "WORD" in name],
)
def test_each_limit_is_exact(read, file_format, name):
    limit = getattr(limits, name)
    at, past = (SENTENCE_OF[file_format](SHAPES[name](n)) for n in (limit, limit + 1))
    assert read(at, file_format=file_format).n_words == len(SHAPES[name](limit))
    with pytest.raises(UserError, match=f"more than {limit:,}"):
        read(past, file_format=file_format)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.mrg", "(S " * 100_000, "nested more than 1,000 deep"),
        ("a.jsonl", "[" * 100_000, "nested too deeply"),
        ("a.csv", "a," * 100_000, "more than 200 columns"),
        ("a.txt", "ab " * 200_000, "more than 10,000 words"),
        ("a.txt", "a" * 200_000, "no space in 100,000 characters"),
    ],
    ids=lambda value: value[:8],
)
def test_endless_things_are_refused(read, name, text, message):
    with pytest.raises(UserError, match=message):
        read(text, name)
