"""A project's settings, tagset and sentences as they stand now."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields, replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Final, NamedTuple, Self

from annotator_app.corpus import conllu
from annotator_app.corpus.sentence import Column
from annotator_app.corpus.tagset import Tagset
from annotator_app.errors import Progress, UserError, file_errors, no_progress
from annotator_app.project.database import Database
from annotator_app.project.records import Settings, SourceFile, Status, StoredSentence

_SENTENCES_A_TURN: Final = 250
"""A reader holds the file for this many at a time, so that it never holds up a confirm."""
IN_TURN: Final = "s.position >= ? AND s.position < ?"


class Counts(NamedTuple):
    sentences: int
    tokens: int
    confirmed: int
    skipped: int


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    @classmethod
    def open(cls, path: Path) -> Self:
        with file_errors("open", path):
            path.stat()
        if path.is_dir():
            raise UserError(f"Cannot open {path}: it is a folder, not a project.")
        return cls(Database(path))

    @property
    def path(self) -> Path:
        return self.database.path

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def settings(self) -> Settings:
        stored = dict(self.database.rows("SELECT name, json FROM setting"))
        names = (field.name for field in fields(Settings) if field.name in stored)
        settings = Settings(**{name: json.loads(stored[name]) for name in names})
        return replace(settings, column=Column(settings.column), study=tuple(settings.study))

    def save_settings(self, settings: Settings) -> None:
        rows = [(name, json.dumps(value)) for name, value in asdict(settings).items()]
        with self.database.transaction():
            self.database.execute_many("INSERT OR REPLACE INTO setting VALUES (?, ?)", rows)

    def tagset(self) -> Tagset:
        return Tagset(dict(self.database.rows("SELECT name, description FROM tag ORDER BY id")))

    def add_tags(self, descriptions: Mapping[str, str]) -> None:
        with self.database.transaction():
            self.database.execute_many(
                "INSERT OR IGNORE INTO tag (name, description) VALUES (?, ?)", descriptions.items()
            )

    def counts(self) -> Counts:
        by_status = dict(self.database.rows("SELECT status, count(*) FROM sentence GROUP BY 1"))
        return Counts(
            sentences=sum(by_status.values()),
            tokens=self.database.value("SELECT count(*) FROM word"),
            confirmed=by_status.get(Status.CONFIRMED, 0),
            skipped=by_status.get(Status.SKIPPED, 0),
        )

    def sentence(self, sentence_id: int) -> StoredSentence:
        return self._select("s.id = ?", (sentence_id,))[0]

    def sources(self) -> list[SourceFile]:
        rows = self.database.rows(
            """SELECT source.name, format, sha256, min(position), max(position) + 1
               FROM source JOIN sentence ON source_id = source.id GROUP BY source.id ORDER BY 4"""
        )
        return [SourceFile(name, kind, digest, range(*span)) for name, kind, digest, *span in rows]

    def batches(
        self, progress: Progress = no_progress, positions: range | None = None
    ) -> Iterator[list[StoredSentence]]:
        """Every sentence, or those at some positions, in corpus order."""
        return (self._select(IN_TURN, turn) for turn in self.turns(progress, positions))

    def end_position(self) -> int:
        """The position that a further sentence would take."""
        return int(self.database.value("SELECT coalesce(max(position) + 1, 0) FROM sentence"))

    def tag_ids(self) -> dict[str, int]:
        return dict(self.database.rows("SELECT name, id FROM tag"))

    def neighbours(self, sentence: StoredSentence) -> tuple[str, str]:
        """The text of the sentences before and after it in its file; empty at either end."""
        sources = dict(
            self.database.rows(
                """SELECT other.position - s.position, other.conllu
                   FROM sentence s JOIN sentence other USING (source_id)
                   WHERE s.id = ? AND other.position IN (s.position - 1, s.position + 1)""",
                (sentence.id,),
            )
        )
        return conllu.running_text(sources.get(-1, "")), conllu.running_text(sources.get(1, ""))

    def turns(
        self, progress: Progress = no_progress, positions: range | None = None
    ) -> Iterator[tuple[int, int]]:
        """The parameters of IN_TURN, for one short read after another."""
        positions = range(self.end_position()) if positions is None else positions
        for start in positions[::_SENTENCES_A_TURN]:
            progress((start - positions.start) / len(positions))
            yield start, min(start + _SENTENCES_A_TURN, positions.stop)

    def _select(self, condition: str, parameters: tuple[int, ...]) -> list[StoredSentence]:
        # One statement, so that a sentence's status and its tags are from the same moment.
        rows = self.database.rows(
            f"""SELECT s.id, w.id, w.form, imported.name, tag.name,
                       CASE w.position WHEN 0 THEN s.name END,
                       CASE w.position WHEN 0 THEN s.status END,
                       CASE w.position WHEN 0 THEN s.conllu END
                FROM sentence s JOIN word w ON w.sentence_id = s.id
                LEFT JOIN tag imported ON imported.id = w.imported_tag_id
                LEFT JOIN tag ON tag.id = w.tag_id
                WHERE {condition} ORDER BY s.position, w.position""",
            parameters,
        )
        sentences = []
        for sentence_id, group in groupby(rows, itemgetter(0)):
            _, word_ids, words, imported, tags, *own = zip(*group, strict=True)
            name, status, source = (column[0] for column in own)
            sentences.append(
                StoredSentence(
                    sentence_id,
                    name,
                    Status(status),
                    source,
                    word_ids,
                    words,
                    imported,
                    tags,
                )
            )
        return sentences
