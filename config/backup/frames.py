"""The file's format: a Zstandard stream of frames, each a JSON value and the raw bytes that go with it."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import orjson
import zstandard

from records.errors import UserError

MAGIC = b"Gleanery backup 1\n"
# The sizes of a frame's two parts, and the CRC-32 of all parts so far. Two sizes of 0 end the file.
_HEAD = struct.Struct("<QQI")
_PIECE = 1 << 20


class Frame(NamedTuple):
    value: dict[str, Any]
    raw: bytes = b""


def is_backup(path: Path) -> bool:
    with path.open("rb") as file, _unpacked(file) as stream:
        try:
            return stream.read(len(MAGIC)) == MAGIC
        except zstandard.ZstdError:
            return False


def write(file: IO[bytes], frames: Iterator[Frame]) -> None:
    # The second thread compresses while the first reads the database.
    compressor = zstandard.ZstdCompressor(level=3, threads=1)
    with compressor.stream_writer(file, closefd=False) as stream:
        stream.write(MAGIC)
        checksum = 0
        for value, raw in frames:
            text = orjson.dumps(value, default=str)
            checksum = zlib.crc32(raw, zlib.crc32(text, checksum))
            for part in (_HEAD.pack(len(text), len(raw), checksum), text, raw):
                stream.write(part)
        stream.write(_HEAD.pack(0, 0, checksum))


def verify(path: Path) -> None:
    """Reads it through, which costs little beside restoring it."""
    if not is_backup(path):
        raise UserError(f"{path} is not a Gleanery backup, or its beginning is damaged.")
    with path.open("rb") as file:
        for _ in _parts(file):
            pass


def read(file: IO[bytes]) -> Iterator[Frame]:
    return (Frame(orjson.loads(text), raw) for text, raw in _parts(file))


def _parts(file: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    try:
        with _unpacked(file) as stream:
            _take(stream, len(MAGIC))
            checksum = 0
            while True:
                text_size, raw_size, expected = _HEAD.unpack(_take(stream, _HEAD.size))
                text, raw = _take(stream, text_size), _take(stream, raw_size)
                if (checksum := zlib.crc32(raw, zlib.crc32(text, checksum))) != expected:
                    raise EOFError
                if not text:
                    return
                yield text, raw
    except zstandard.ZstdError, EOFError:
        raise UserError(f"{file.name} is damaged or cut short. Nothing was changed.") from None


def _take(stream: IO[bytes], size: int) -> bytes:
    """In pieces, since a damaged size may be huge."""
    pieces = []
    while size:
        pieces.append(piece := stream.read(min(size, _PIECE)))
        if not piece:
            raise EOFError
        size -= len(piece)
    return b"".join(pieces)


def _unpacked(file: IO[bytes]) -> IO[bytes]:
    return zstandard.ZstdDecompressor().stream_reader(file, closefd=False)
