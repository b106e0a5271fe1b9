"""Writes large session files of format version 1, as no program could in bench time.

    python3 -m bench.big_session collections|nodes COUNT FILE
"""

import itertools
import random
import struct
import sys
import zlib
from pathlib import Path
from typing import Callable, Iterable, Iterator

SIGNATURE = b"TIDEMARK\r\n\x1a\n"
SESSION, RECORDS, END = 1, 2, 5
PROCESS, PROGRESS, THREAD, METHOD, NODE, GC_BEGIN, GC_STALL, GC_END = 1, 4, 5, 6, 7, 8, 9, 10
COUNTS = 17
NEWOBJ, OLDGEN = 1, 7
SMALL_NUMBERS = [bytes([number]) for number in range(128)]


def encode(field: int | str) -> bytes:
    if isinstance(field, str):
        return encode(len(field.encode())) + field.encode()
    if field < 128:
        return SMALL_NUMBERS[field]
    return bytes([field & 127 | 128]) + encode(field >> 7)


def record(kind: int, *fields: int | str) -> bytes:
    body = b"".join(map(encode, fields))
    return bytes([kind]) + encode(len(body)) + body


def frame(kind: int, payload: bytes, version: int = 1) -> bytes:
    head = struct.pack("<IHH", len(payload), kind, version)
    return head + struct.pack("<I", zlib.crc32(head + payload)) + payload


def batches(image: int, records: Iterable[bytes], size: int) -> Iterator[bytes]:
    batch = bytearray(record(PROCESS, 4242 + image, 1, 0, 0, "3.4.0", "server.rb"))
    batch += record(THREAD, 1, "main")
    for item in records:
        batch += item
        if len(batch) >= size:
            yield frame(RECORDS, encode(image) + batch)
            batch.clear()
    yield frame(RECORDS, encode(image) + batch)


def write(path: Path, mode: str, *processes: Iterable[bytes], batch_size: int = 1024,
          has_end: bool = True, started_at: int = 1_800_000_000_000_000) -> None:
    """The processes report in turns."""
    settings = f"[Tidemark]\nversion=1\n[Record]\nmode={mode}\n"
    about: list[int | str] = [started_at, "/", settings, 2, "ruby", "server.rb"]
    frames = [batches(image, records, batch_size) for image, records in enumerate(processes)]
    with path.open("wb") as file:
        file.write(SIGNATURE + frame(SESSION, b"".join(map(encode, about))))
        for turn in itertools.zip_longest(*frames, fillvalue=b""):
            file.writelines(turn)
        file.write(frame(END, encode(1)) if has_end else b"")


def collection_records(count: int, first_time: int = 0) -> Iterator[bytes]:
    """One in twenty is a major of eight stalls; minors have one or two."""
    chance = random.Random(1)
    yield record(METHOD, 10, "Server#handle", "server.rb") + record(NODE, 0, 0) + record(NODE, 1, 1)
    time = first_time
    for number in range(1, count + 1):
        time += chance.randrange(5_000_000, 30_000_000)
        major = number % 20 == 0
        yield record(GC_BEGIN, number, time, time, 1, 2, 1, NEWOBJ, OLDGEN * major, 90_000, 65_536)
        offset = 0
        for stall in range(8 if major else 1 + number % 2):
            work = int(chance.lognormvariate(13.5, 0.6))
            mark = work if stall < (5 if major else 1) else 0
            yield record(GC_STALL, offset, work + 900, mark, work - mark, work)
            offset += work + 400_000
        time += offset
        live = 300_000 + number % 20 * 9_000
        yield record(GC_END, live, 600_000, 0, 40_000_000, live - 20_000, 120_000_001, 0)
    yield record(PROGRESS, time, count, 125_000_000, count * 90_000 + 1, 1)


def first_gcs(records: Iterator[bytes], count: int) -> Iterator[bytes]:
    """Takes no more than it gives."""
    while count > 0:
        item = next(records)
        count -= item[0] == GC_END
        yield item


def node_records(count: int, methods: int = 20_000) -> Iterator[bytes]:
    chance = random.Random(1)
    for number in range(methods):
        yield record(METHOD, number % 300 + 1, f"App::C{number // 20}#m{number}", "app.rb")
    yield record(NODE, 0, 1)
    for node in range(2, count + 1):
        yield record(NODE, chance.randint(max(1, node // 2), node - 1), node % methods + 1)
        yield record(COUNTS, node, chance.randint(1, 50), chance.randint(100, 90_000), 0)
    yield record(PROGRESS, 60_000_000_000, 0, 125_000_000, 1, 1)


def write_collections(path: Path, count: int, processes: int = 1, batch_size: int = 1024) -> None:
    each = [collection_records(count // processes, 1_000_003 * place) for place in range(processes)]
    write(path, "gc", *each, batch_size=batch_size)


def write_call_tree(path: Path, count: int) -> None:
    write(path, "trace", node_records(count))


if __name__ == "__main__":
    writers: dict[str, Callable[[Path, int], None]] = {
        "collections": write_collections, "nodes": write_call_tree
    }
    writers[sys.argv[1]](Path(sys.argv[3]), int(sys.argv[2]))
