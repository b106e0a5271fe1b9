"""Writes a session file from chosen figures, as one recorded process would have.

    made = MadeSession()
    worker = made.thread("worker")
    stack = made.stack(worker, "App#call", ("Db#find", "db.rb", 12))
    request = made.begin(worker, "GET /", start=1.0)
    made.sample(stack, 1.0, 0.03, BLOCKED, request)
    made.query(request, "SELECT ?", 1.0, 0.03)
    made.end(request, {RUNNING: 0.01, BLOCKED: 0.03})
    made.write(path)

Times are seconds. app/format/record-types.h gives the layout.
"""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Iterable, Iterator, Mapping, Optional, Sequence, Union

from support.chunks import RECORDS, SIGNATURE

if TYPE_CHECKING:
    from support.made_heap import MadeHeap

UNKNOWN, RUNNING, GC, DESCHEDULED, GVL, BLOCKED, WAITING = range(7)
WEB, JOB, COLLECTOR = range(3)
ASKED_FOR, AUTOMATIC, AT_END = range(3)
STARTED_AT = 1_700_000_000_000_000  # Unix microseconds

(_PROCESS, _PROGRESS, _THREAD, _METHOD, _NODE) = 1, 4, 5, 6, 7
(_GC_BEGIN, _GC_STALL, _GC_END, _CALL_OPEN, _CALL, _SAMPLE, _ALLOCATION) = 8, 9, 10, 11, 12, 15, 16
(_STATES, _TEXT, _REQUEST_OPEN, _REQUEST, _QUERY) = range(29, 34)
_OBJECT, _OBJECT_SIZE, _OBJECT_FREED, _OBJECTS_END = range(45, 49)
_HEAP_SNAPSHOT, _HEAP_PIECE_FRAME, _HEAP_END_FRAME = 50, 14, 15
_PIECE_SIZE = 1 << 16
_RESIDENT = 20
_SESSION_FRAME, _END_FRAME, _CHUNK_FRAME = 1, 5, 6
_OPENED, _UNCOLLECTED = 1, 16
_PID = 4242
_RECORDS_PER_FRAME = 1000
_SHORT_NUMBERS = [bytes([n] if n < 128 else [n & 127 | 128, n >> 7]) for n in range(1 << 14)]
_LOW_BITS = [bytes([n & 127 | 128, n >> 7 | 128]) for n in range(1 << 14)]

# A method's name; or its name, its file and the line that is running. It is defined on line 1,
# or on the line that a fourth item gives.
Frame = Union[str, tuple[str, str, int], tuple[str, str, int, int]]
Times = Mapping[int, float]  # by state


def _number(value: int) -> bytes:
    if value < 16384:
        return _SHORT_NUMBERS[value]
    return _LOW_BITS[value & 16383] + _number(value >> 14)


def _fields(numbers: Iterable[int], *texts: str) -> bytes:
    fields = b"".join([_SHORT_NUMBERS[n] if n < 16384 else _number(n) for n in numbers])
    for text in texts:
        fields += _number(len(text.encode())) + text.encode()
    return fields


def _frame(kind: int, payload: bytes) -> bytes:
    head = struct.pack("<IHH", len(payload), kind, 2)
    return head + struct.pack("<I", zlib.crc32(payload, zlib.crc32(head))) + payload


def _ns(seconds: float) -> int:
    return round(seconds * 1e9)


def _by_state(times: Times) -> list[int]:
    spent = [0] * 7
    for state, seconds in times.items():
        spent[state] = round(seconds * 1e9)
    return spent


@dataclass
class Request:
    thread: int
    label: str
    start: float
    kind: int = WEB
    row: int = 0  # of the collector, for that kind
    number: int = 0
    parent: Optional["Request"] = None
    n_queries: int = 0
    query_time: float = 0


class MadeSession:
    """`collectors` are the names of Collect rows. Without `requests`, none were looked for.

    `started` is in seconds after a fixed moment, `STARTED_AT`.
    """

    def __init__(self, mode: str = "sample", ruby: str = "3.4.1", collectors: Sequence[str] = (),
                 allocations: bool = False, requests: bool = True,
                 command: Sequence[str] = ("ruby", "app.rb"), folder: str = "/srv/app",
                 heap: bool = False, host: Optional[str] = None, started: float = 0) -> None:
        settings = (f"[Tidemark]\nversion=1\n[Record]\nmode={mode}\n"
                    f"allocations={str(allocations).lower()}\nrequests={str(requests).lower()}\n")
        settings += "heap=true\n" if heap else ""
        for row, name in enumerate(collectors, 1):
            settings += f"[Collector {row}]\nname={name}\n"
        self._about = (_fields([STARTED_AT + round(started * 1e6)], folder, settings) +
                       _fields([len(command)], *command, *[host] if host else []))
        self._watches_queries = requests
        self._records: list[bytes] = []
        self._heap_frames: list[bytes] = []
        self._texts: dict[str, int] = {}
        self._methods: dict[tuple[str, str, int], int] = {}
        self._nodes: dict[tuple[int, int, int], int] = {}
        self._n_threads = self._n_requests = self._n_gcs = self._n_objects = self._last_ns = 0
        self._add(_PROCESS, [_PID, 1, 0, 0], ruby, command[-1])

    def thread(self, name: str = "main") -> int:
        self._n_threads += 1
        self._add(_THREAD, [self._n_threads], name)
        return self._n_threads

    def stack(self, thread: int, *frames: Frame) -> int:
        """Outermost first. A `thread` of 0 makes a stack for a GC's trigger or a query's caller."""
        node = self._define(self._nodes, (0, thread, 0), _NODE, [0, thread])
        for frame in frames:
            name, file, line, *rest = (frame, "app.rb", 0) if isinstance(frame, str) else frame
            first_line = rest[0] if rest else 1
            method = self._define(self._methods, (name, file, first_line), _METHOD, [first_line],
                                  name, file)
            node = self._define(self._nodes, (node, method, line), _NODE, [node, method, line])
        return node

    def sample(self, stack: int, start: float, duration: float, state: int = UNKNOWN,
               request: Optional[Request] = None) -> None:
        self._add(_SAMPLE, [stack, _ns(start), _ns(duration), state,
                            request.number if request else 0])
        self._reach(_ns(start + duration))

    def allocation(self, stack: int, time: float, objects: int = 256,
                   request: Optional[Request] = None) -> None:
        self._add(_ALLOCATION, [stack, _ns(time), objects, request.number if request else 0])

    def object(self, stack: int, class_name: str, born: float, size: Optional[int] = 40,
               weight: int = 1, freed: Optional[float] = None,
               request: Optional[Request] = None) -> int:
        """A sampled object that stands for `weight`; returns its id. Freeing needs `heap`."""
        self._n_objects += 1
        self._add(_OBJECT, [stack, _ns(born), self._text(class_name), self._n_objects, weight,
                            request.number if request else 0])
        if size is not None:
            self.resize(self._n_objects, born, size)
        if freed is not None:
            self.free(self._n_objects, freed)
        self._reach(_ns(born))
        return self._n_objects

    def resize(self, object_id: int, time: float, size: int) -> None:
        self._add(_OBJECT_SIZE, [object_id, _ns(time), size])

    def free(self, object_id: int, time: float) -> None:
        self._add(_OBJECT_FREED, [object_id, _ns(time)])

    def stop_following(self, time: float) -> None:
        self._add(_OBJECTS_END, [_ns(time)])

    def snapshot(self, time: float, heap: "MadeHeap", reason: int = AUTOMATIC,
                 unreached: Sequence[int] = (), pause: float = 0.002) -> None:
        """A heap snapshot. `unreached` has the ids of sampled objects that it found dead."""
        self._add(_HEAP_SNAPSHOT, [_ns(time), reason, _ns(pause)])
        self._reach(_ns(time))
        packed, ids = heap.pack(), _fields(unreached)
        self._heap_frames += [_frame(_HEAP_PIECE_FRAME, _number(at) + packed[at:at + _PIECE_SIZE])
                              for at in range(0, len(packed), _PIECE_SIZE)]
        totals = [len(heap.sizes), sum(heap.sizes), len(packed), len(ids)]
        self._heap_frames.append(
            _frame(_HEAP_END_FRAME, _fields([_PID, _ns(time), 1, *totals]) + ids))

    def resident(self, time: float, size: int) -> None:
        self._add(_RESIDENT, [_ns(time), size, _ns(time)])
        self._reach(_ns(time))

    def states(self, thread: int, start: float, times: Times) -> None:
        """One stretch of a thread's time, as long as `times` add up to."""
        spent = _by_state(times)
        self._add(_STATES, [thread, _ns(start), sum(spent), *spent[RUNNING:]])
        self._reach(_ns(start) + sum(spent))

    def gc(self, thread: int, stalls: Sequence[tuple[float, float]], major: bool = False,
           trigger: int = 0) -> None:
        """Each stall is a start and a duration."""
        self._n_gcs += 1
        start = _ns(stalls[0][0])
        self._add(_GC_BEGIN, [self._n_gcs, start, start, thread, trigger, 1, 1, 7 * major, 10_000])
        for time, duration in stalls:
            length = _ns(duration)
            self._add(_GC_STALL, [_ns(time) - start, length, length // 2, length // 2, length])
            self._reach(_ns(time) + length)
        self._add(_GC_END, [50_000, 100_000, 2_000_001, 4_000_000, 20_000])

    def begin(self, thread: int, label: str, start: float, kind: int = WEB,
              parent: Optional[Request] = None, row: int = 0) -> Request:
        """A request that samples, queries and others can mention. It is unfinished until ended."""
        self._n_requests += 1
        request = Request(thread, label, start, kind, row, self._n_requests, parent)
        self._add(_CALL_OPEN if kind == COLLECTOR else _REQUEST_OPEN, self._head(request, 0, 0))
        return request

    def query(self, request: Request, text: str, start: float, duration: float,
              caller: int = 0) -> None:
        self._add(_QUERY, [request.thread, _ns(start), self._text(text), caller, request.number,
                           _ns(duration)])
        counted: Optional[Request] = request
        while counted:
            counted.n_queries += 1
            counted.query_time += duration
            counted = counted.parent

    def end(self, request: Request, times: Times, allocations: Optional[int] = None,
            uncollected: bool = False) -> None:
        """It lasted as long as `times` add up to."""
        spent = _by_state(times)
        flags = (_OPENED if request.number else 0) | (_UNCOLLECTED if uncollected else 0)
        self._add(_CALL if request.kind == COLLECTOR else _REQUEST, [
            *self._head(request, flags, sum(spent)), 0 if allocations is None else allocations + 1,
            _ns(request.query_time) + 1 if self._watches_queries else 0, request.n_queries,
            *spent[RUNNING:]])

    def request(self, thread: int, label: str, start: float, times: Times, kind: int = WEB,
                allocations: Optional[int] = None, uncollected: bool = False) -> None:
        """A whole request that nothing mentions. A million take some seconds."""
        self.end(Request(thread, label, start, kind), times, allocations, uncollected)

    def write(self, path: Path) -> Path:
        with open(path, "wb") as file:
            file.writelines(self._frames())
        return path

    def _frames(self) -> Iterator[bytes]:
        yield SIGNATURE + _frame(_SESSION_FRAME, self._about) + _frame(_CHUNK_FRAME, bytes(3))
        last_word = _fields([self._last_ns, self._n_gcs, 50_000_000, 1_000_001, 1])
        records = self._records + [bytes([_PROGRESS, len(last_word)]) + last_word]
        for at in range(0, len(records), _RECORDS_PER_FRAME):
            yield _frame(RECORDS, b"\0" + b"".join(records[at:at + _RECORDS_PER_FRAME]))
        yield from self._heap_frames
        yield _frame(_END_FRAME, _fields([1, _PID, 0]))

    def _head(self, request: Request, flags: int, duration_ns: int) -> list[int]:
        start = _ns(request.start)
        self._reach(start + duration_ns)
        return [request.thread, request.row if request.kind == COLLECTOR else request.kind, start,
                flags, duration_ns, self._text(request.label), request.number,
                request.parent.number if request.parent else 0]

    def _text(self, text: str) -> int:
        return self._texts.get(text) or self._define(self._texts, text, _TEXT,
                                                     [len(self._texts) + 1], text)

    def _define(self, table: dict, key: object, kind: int, numbers: list[int], *texts: str) -> int:
        if key not in table:
            table[key] = len(table) + 1
            self._add(kind, numbers, *texts)
        return table[key]

    def _add(self, kind: int, numbers: list[int], *texts: str) -> None:
        fields = _fields(numbers, *texts)
        self._records.append(_SHORT_NUMBERS[kind] + _number(len(fields)) + fields)

    def _reach(self, time_ns: int) -> None:
        if time_ns > self._last_ns:
            self._last_ns = time_ns
