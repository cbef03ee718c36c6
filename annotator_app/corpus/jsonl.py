"""JSON Lines: a sentence a line."""

import json
from collections.abc import Iterable
from typing import Final, TextIO

from annotator_app.corpus.sentence import TaggedSentence

# JSON allows these unescaped, but many readers of lines break at them.
_LINE_BREAKS: Final = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def write(sentences: Iterable[TaggedSentence], out: TextIO) -> None:
    for sentence in sentences:
        record = {
            "id": sentence.name,
            "words": sentence.words,
            "tags": sentence.tags,
            "status": sentence.status,
        }
        out.write(json.dumps(record, ensure_ascii=False).translate(_LINE_BREAKS) + "\n")
