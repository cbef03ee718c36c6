"""Telling one version of a project's file from any other, whatever its name, size and date."""

import secrets
import sqlite3
import zlib
from typing import Final, NamedTuple

_TABLES: Final = ("even_stamp", "odd_stamp")
"""They take turns. If the file is overwritten during a commit, the other one still shows it."""
_LATEST_WORK: Final = " UNION ALL ".join(
    f"SELECT * FROM ({rows} ORDER BY 1 DESC LIMIT 64)"
    for rows in (
        "SELECT id, uuid FROM event",
        "SELECT event_id, active_seconds FROM visit",
        "SELECT event_id, tag_id FROM tag_change CROSS JOIN annotation USING (word_id, layer)",
        "SELECT event_id, status FROM status_change CROSS JOIN sentence ON id = sentence_id",
    )
)


class Stamp(NamedTuple):
    tokens: tuple[tuple[int, str], ...]
    """Of the last two transactions, in order: the number, and the random token that it left."""
    latest_work: int
    """A checksum. A copy from the middle of a commit can have the token without the work."""

    def renewal(self) -> tuple[str, tuple[int, str]]:
        """The statement that stamps the next transaction, and its parameters."""
        number = self.tokens[-1][0] + 1
        sql = f"UPDATE {_TABLES[number % 2]} SET number = ?, token = ?"
        return sql, (number, secrets.token_hex(8))


def read_stamp(connection: sqlite3.Connection) -> Stamp:
    # From the disk: SQLite trusts its cache by a counter that another version can share.
    connection.execute("PRAGMA shrink_memory")
    both = " UNION ALL ".join(f"SELECT * FROM {table}" for table in _TABLES)
    tokens = tuple(connection.execute(f"{both} ORDER BY 1"))
    if [type(number) for number, _ in tokens] != [int, int]:
        raise sqlite3.DatabaseError("no such stamp")
    return Stamp(tokens, zlib.crc32(repr(connection.execute(_LATEST_WORK).fetchall()).encode()))
