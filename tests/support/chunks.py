"""Takes a session file apart, by the layout in docs/formats.md alone."""

import struct
from typing import Iterator

SIGNATURE = b"TIDEMARK\r\n\x1a\n"
RECORDS, CHUNK_END = 2, 13


def frames(chunk: bytes, at: int = 0) -> Iterator[tuple[int, int, int]]:
    """The type, start and end of each frame in the chunk that starts at `at`."""
    assert chunk[at:at + len(SIGNATURE)] == SIGNATURE
    at += len(SIGNATURE)
    kind = 0
    while kind != CHUNK_END and at + 12 <= len(chunk):
        length, kind = struct.unpack_from("<IH", chunk, at)
        yield kind, at, at + 12 + length
        at += 12 + length


def split(data: bytes) -> list[bytes]:
    chunks, start = [], 0
    while start + 2 * len(SIGNATURE) <= len(data):
        *_, (_, _, end) = frames(data, start)
        chunks.append(data[start:end])
        start = end
    return chunks


def restated_share(data: bytes) -> float:
    """The part of a file that is not the processes' own records."""
    own = sum(end - start for chunk in split(data) for kind, start, end in frames(chunk)
              if kind == RECORDS)
    return 1 - own / len(data)
