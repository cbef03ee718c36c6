"""JSON Lines: a sentence a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Final, TextIO

from annotator_app.corpus.composing import Composer
from annotator_app.corpus.sentence import Provenance, Sentence, TaggedSentence
from annotator_app.corpus.source import Source

# JSON allows these unescaped, but many readers of lines break at them.
_LINE_BREAKS: Final = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_KEYS: Final = frozenset(("id", "words", "tags", "status", "tag_status", "translation"))


def read(source: Source) -> Iterator[Sentence]:
    composer, others = Composer(source), set()
    for number, line in source.lines():
        if not line.strip():
            continue
        record = _record(source, number, line)
        words, tags = record.get("words"), record.get("tags")
        if not (_is_list_of(words, str) and words):
            raise source.error(number, '"words" must be a list of one string or more')
        if tags is not None and not (_is_list_of(tags, str | None) and len(tags) == len(words)):
            raise source.error(number, '"tags" must have a string or null for each word')
        for word, tag in zip(words, tags or [None] * len(words), strict=True):
            composer.add(number, word, tag)
        composer.name = None if record.get("id") is None else str(record["id"])
        if isinstance(translation := record.get("translation"), str):
            composer.translate(translation)
        by_word = record["tag_status"] if _is_list_of(record.get("tag_status"), str) else []
        composer.is_predicted = Provenance.PREDICTED in [record.get("status"), *by_word]
        others |= record.keys() - _KEYS
        yield from composer.finish()
    if others:
        source.note(f"has keys that are not imported: {', '.join(map(ascii, sorted(others)[:10]))}")


def _record(source: Source, number: int, line: str) -> dict[str, Any]:
    advice = "JSON Lines has one whole object on each line"
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise source.error(number, f"{error.msg} at column {error.colno}. {advice}") from None
    except (RecursionError, ValueError):
        raise source.error(
            number, "brackets are nested too deeply, or a number is too long"
        ) from None
    if not isinstance(record, dict):
        raise source.error(number, f"this is not an object. {advice}")
    return record


def _is_list_of(value: object, kind: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def write(sentences: Iterable[TaggedSentence], out: TextIO) -> None:
    for sentence in sentences:
        record = {
            "id": sentence.name,
            "words": sentence.words,
            "tags": sentence.tags,
            "status": sentence.status,
            "tag_status": sentence.tag_status,
            **sentence.remarks,
        }
        out.write(as_line(record))


def as_line(record: object) -> str:
    return json.dumps(record, ensure_ascii=False).translate(_LINE_BREAKS) + "\n"
