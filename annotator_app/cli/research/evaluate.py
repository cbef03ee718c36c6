"""`evaluate`: measuring the tagger on a held-out file, and reporting it."""

import json
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from unicodedata import normalize

import numpy as np

from annotator_app.corpus.import_warnings import require_tags
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import Document
from annotator_app.corpus.sentence import Sentence
from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.errors import Progress, UserError
from annotator_app.session.learning.encoded_project import encode
from annotator_app.session.learning.learning_job import compile_kernels
from tagger import Text, TrainingOptions, train


@dataclass(frozen=True)
class Evaluation:
    """Over the test words that have a gold tag. Times run from strings, and leave out compiling."""

    accuracy: float
    unknown_word_accuracy: float | None
    expected_errors: float
    errors: int
    train_seconds: float
    tag_seconds: float
    train_sentences: int
    test_words: int


def evaluate(
    training: Document,
    test: Document,
    column: Layer,
    n_sentences: int | None,
    seed: int,
    progress: Progress,
) -> Evaluation:
    for document in (training, test):
        require_tags(document, column)
    drawn = _draw(training, column, n_sentences, seed)
    # The rest of the training file is untagged pool text: not even its tagset is used.
    pairs = [
        (word, tag if number in drawn else None)
        for number, sentence in enumerate(training.sentences)
        for word, tag in zip(sentence.words, sentence.tags(column), strict=True)
    ]
    tagset = Tagset.of({tag for _, tag in pairs if tag})
    compile_kernels()

    started = time.perf_counter()
    tags = encode((tag for _, tag in pairs), tagset)
    options = TrainingOptions(seed=seed)
    with ThreadPoolExecutor() as threads:
        model = train(
            _text(training.sentences),
            tags,
            len(tagset),
            options,
            progress=progress,
            tag_names=tagset.names,
            executor=threads,
        )
        trained = time.perf_counter()
        decoding = model.decode(_text(test.sentences), executor=threads)
    tagged = time.perf_counter()

    gold = [tag for sentence in test.sentences for tag in sentence.tags(column)]
    scored = np.array([tag is not None for tag in gold])
    right = decoding.tags == encode(gold, tagset)
    seen = {normalize("NFC", word) for word, tag in pairs if tag}
    words = (word for sentence in test.sentences for word in sentence.words)
    unknown = scored & np.array([normalize("NFC", word) not in seen for word in words])
    return Evaluation(
        accuracy=float(right[scored].mean()),
        unknown_word_accuracy=float(right[unknown].mean()) if unknown.any() else None,
        expected_errors=float((1 - decoding.confidence[scored]).sum()),
        errors=int((~right[scored]).sum()),
        train_seconds=trained - started,
        tag_seconds=tagged - trained,
        train_sentences=len(drawn),
        test_words=int(scored.sum()),
    )


def report(result: Evaluation, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(result)))
        return
    unknown = result.unknown_word_accuracy
    print(f"Accuracy        {result.accuracy:.2%} of {result.test_words:,} words")
    print(f"Unknown words   {'none' if unknown is None else f'{unknown:.2%}'}")
    print(f"Errors          {result.errors:,} ({result.expected_errors:,.0f} expected)")
    print(f"Training        {result.train_seconds:.2f} s for {result.train_sentences:,} sentences")
    print(f"Tagging         {result.tag_seconds:.2f} s")


def _draw(training: Document, column: Layer, n_sentences: int | None, seed: int) -> set[int]:
    tagged = [n for n, sentence in enumerate(training.sentences) if any(sentence.tags(column))]
    if n_sentences is not None and n_sentences > len(tagged):
        raise UserError(f"{training.name} has only {len(tagged):,} tagged sentences.")
    return set(np.random.default_rng(seed).permutation(tagged)[:n_sentences].tolist())


def _text(sentences: Sequence[Sentence]) -> Text:
    return Text.from_sentences(sentence.words for sentence in sentences)
