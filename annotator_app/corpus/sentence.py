"""The one in-memory form that every reader gives and every writer takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

Tags = tuple[str | None, ...]


def overlaid(own: Tags, others: Tags) -> Tags:
    """Each word's own tag, and the other where it has none."""
    return tuple(tag or other for tag, other in zip(own, others, strict=True))


class Column(StrEnum):
    UPOS = "upos"
    XPOS = "xpos"

    @property
    def other(self) -> "Column":
        return Column.XPOS if self is Column.UPOS else Column.UPOS


@dataclass(frozen=True, slots=True)
class Sentence:
    name: str
    """The id that the file gave it, or one made from the file's name. It need not be unique."""
    words: tuple[str, ...]
    upos: Tags
    xpos: Tags
    conllu: str
    """Its CoNLL-U exactly as read, comments and blank lines included."""
    has_own_name: bool = field(default=True, compare=False)

    def tags(self, column: Column) -> Tags:
        return self.upos if column is Column.UPOS else self.xpos


class Provenance(StrEnum):
    """Where the tags of an exported sentence come from."""

    CONFIRMED = "confirmed"
    PARTIAL = "partial"
    IMPORTED = "imported"
    PREDICTED = "predicted"
    UNTAGGED = "untagged"


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    """A sentence on its way out. Its `conllu` already holds the tags."""

    name: str
    words: tuple[str, ...]
    tags: Tags
    conllu: str
    status: Provenance
    tag_status: tuple[Provenance, ...]
    """Of each word, which is never PARTIAL."""
    remarks: Mapping[str, object] = field(default_factory=dict)
    """Such of `flag`, `unsure` and `excluded` as apply."""
