"""From a path to its bytes, within the limits."""

import gzip
import io
import zlib
from pathlib import Path
from typing import Final

from annotator_app import limits
from annotator_app.errors import UserError, file_errors

ZIP: Final = b"PK\3\4"
_GZIP: Final = b"\x1f\x8b"
_CHUNK: Final = 2**20


def read_bytes(path: Path) -> bytes:
    """Unpacked, if it is gzipped."""
    with file_errors("read", path), path.open("rb") as file:
        size = path.stat().st_size
        data = io.BytesIO()  # By chunks, since a pipe or a device does not tell its size.
        while size <= limits.BYTES and (chunk := file.read(_CHUNK)):
            data.write(chunk)
            size = max(size, data.tell())
    if size > limits.BYTES:
        raise UserError(f"{path} is larger than {_megabytes(limits.BYTES)}, which is the limit.")
    packed = data.getvalue()
    return _gunzip(packed, path) if packed.startswith(_GZIP) else packed


def check_unpacked_size(path: Path, packed: int, unpacked: int) -> None:
    most = min(max(packed * limits.UNPACKING_RATIO, limits.SMALL_BYTES), limits.BYTES)
    if unpacked > most:
        raise UserError(
            f"{path} unpacks to more than {_megabytes(limits.BYTES)}, or to more than "
            f"{limits.UNPACKING_RATIO} times its size, which are the limits."
        )


def _gunzip(packed: bytes, path: Path) -> bytes:
    try:
        with gzip.GzipFile(fileobj=(stream := io.BytesIO(packed))) as file:
            while file.read(_CHUNK):  # Measured first, so that none of too much is kept.
                check_unpacked_size(path, stream.tell(), file.tell())
            size = file.tell()
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{path} is a gzip file that is damaged or cut short ({error}).") from None


def _megabytes(n_bytes: int) -> str:
    return f"{n_bytes // 2**20:,} MB"
