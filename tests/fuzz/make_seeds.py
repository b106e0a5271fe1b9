"""Writes each fuzzing target's first inputs into FOLDER/TARGET. Usage: make_seeds FOLDER"""

import gzip
import json
import random
import sys
import tempfile
from pathlib import Path

from support import made_heap, speedscope, vernier
from support.made_session import MadeSession
from support.places import FIXTURES, TESTS
from support.wrappings import ENCODINGS, LAYERS

SEED_BYTES = 2000
STACKPROF = {
    "mode": "wall", "samples": 3, "gc_samples": 2, "missed_samples": 1,
    "frames": {
        "1": {"name": "A#a", "file": "a.rb", "line": 2, "total_samples": 3, "samples": 1,
              "edges": {"2": 2}},
        "2": {"name": "(garbage collection)", "file": "", "total_samples": 2, "samples": 2},
    },
}
RAW = {"raw": [2, 1, 2, 2, 1, 1, 1], "raw_timestamp_deltas": [900, 1000, 1100]}
FOREIGN_JSON = [[{"ph": "X", "pid": 1}], {"nodes": [{"callFrame": {}}]}]
MARSHAL = [
    b'\x04\x08{\x07:\x09modeI"\x08cpu\x06:\x06ET:\x0bframes{\x06i\x06{\x06:\x09name"\x06a',
    b'\x04\x08[\x0eo:\x06A\x06:\x07@al+\x07\x00\x00\x00\x40Iu;\x00\x06x\x00}\x00f\x06\x31'
    b'/\x06a\x00U;\x00@\x06C;\x00[\x00c\x06A{\x06:\x0dGC_FLAGS[\x06:\x0dmajor_gc',
]
TEXTS = [
    '# a\nrequire "json"\nGC::Profiler.raw_data\n=> nil\n{"pid":1,"records":[]}\n',
    "count,major_gc_count\nheap_live_slots: 3\nCollections: 3\nTotal time (ms): 20\n",
    "- :GC_FLAGS: &1\n    :major_by: :force\n  :GC_TIME: 1\n- :GC_FLAGS: *1\n  :GC_TIME: 2\n",
    "{:GC_FLAGS=>[:major_gc, :CAUSED_BY_MALLOC],\n :GC_TIME=>\n   0.5, ...}",
    "pid;GC Time (ms);heap_use_size;TIDEMARK_RUBY;TIDEMARK_MAJOR\n7;1,5;1.046.840;3.4.8;true\n",
    "1 0.129 997720 1534080 38352 0.71968500000000001915\nMark Time(ms) OldgenObj MaxRSS\n"
    "1 N/F/CAPI__ 1 2 3 0.250000000000 0.500000000000 0.125000000000 1 2 3 4 5 6 7 8 9 10\n"
    "1 5 8 135 false 5.81599999999999983658 0.60699999999999998401\n",
]
HEAP_DUMP = """{"type":"ROOT", "root":"vm", "references":["0x28", "0x50"]}
{"address":"0x8", "type":"SHAPE", "id":0, "memsize":128}
{"address":"0x28", "type":"OBJECT", "class":"0x78", "references":["0x50", "0xa0"], "memsize":40}
{"address":"0x50", "type":"ARRAY", "references":["0xc8"], "file":"a\\u00e9.rb", "line":1, \
"generation":2, "memsize":80, "flags":{"old":true}}
{"address":"0x78", "type":"CLASS", "class":"(nil)", "superclass":"0xa0", "singleton":true}
{"address":"0xa0", "type":"CLASS", "class":"0x78", "name":"BasicObject", "memsize":400}
{"address":"0xc8", "type":"STRING", "class":"0xa0", "value":"a\\", \\"b", "memsize":40}
{"address":"0xf0", "type":"IMEMO", "imemo_type":"env", "references":[], "memsize":40}
{"address":"0x118", "type":"NODE"}
"""
# Each is a head, and an entry with its number for "@".
STAT_LOGS = [
    ("", '{"gc":{"count":@,"heap_live_slots":9@,"rss_kb":3@},"pid":7,"ts":177261840@}\n'),
    ("", '{"log":"{:old_object=>@}\\n","host":"a","time":"2026-03-04T10:0@:00.5+01:00"}\n'),
    ("", "I, [2026-03-04T10:0@:00.1 #4] INFO -- : {count: @,\n minor_gc_count: @}\n"),
    ("", "Mar  4 10:0@:00 a[web.1]: b | [3] gc_count=@ total_allocated_objects=@,000 rss=@.5 MB\n"),
    ("", "---\n:elapsed_s: @\n:heap_available_slots: 9\n:heap_free_slots: @\n"),
    ("Time;PID;Heap Live Slots;RSS (MB)\n", "10:0@:00 PM;7;1.00@;@,5\n"),
    ("a: count,old_objects\n", "a: @,@\n"),
]


def gc_seeds():
    generator = random.Random(1)
    wrappings = [wrap for layer in LAYERS for wrap in layer.values()]
    for path in sorted((FIXTURES / "gc").iterdir()):
        if path.with_suffix(".expected.json").exists():
            data = path.read_bytes()[:SEED_BYTES]
            yield data
            yield data[:SEED_BYTES // 2] + b"\n" + data[:SEED_BYTES // 2]
            text = generator.choice(wrappings)(data[:700].decode(errors="replace"), generator)
            yield generator.choice(list(ENCODINGS.values()))(text)
    yield from MARSHAL
    yield from map(str.encode, TEXTS)


def profile_seeds():
    api = (FIXTURES / "jruby/api.json").read_bytes()
    yield api
    yield api.replace(b"Object#log", b"Object#compute")
    yield b'Notice\n{"thread_profiles":[' + api.replace(b"main", b'a "b"').replace(
        b"#log", rb"#\e\#{\xC3\u{1F600}") + b"]}"
    for document in [*map(vernier.profile, vernier.LAYOUTS), STACKPROF, STACKPROF | RAW,
                     *speedscope.EXAMPLES, *FOREIGN_JSON]:
        yield json.dumps(document, separators=(",", ":")).encode()
    yield b"# comment\n<main>;A#b;c 30\r\n<main>;A#b 1.5\nother\n"
    yield b"<main> - a.rb:9;block in - - a.rb line 2;sleep [c function] - (unknown); 7\n"
    yield b"\x0a\x04\x08\x01\x10\x02\x32\x00\x48\x81\x01"
    yield b"# callgrind format\nevents: Samples\nfn=a\n"
    yield from MARSHAL


def memory_seeds():
    yield HEAP_DUMP.encode()
    yield (HEAP_DUMP + HEAP_DUMP.replace(":2,", ":1,")).encode()
    yield gzip.compress(HEAP_DUMP.encode(), mtime=0)
    for head, entry in STAT_LOGS:
        yield (head + "".join(entry.replace("@", number) for number in "12341")).encode()


def settings_seeds():
    yield from (path.read_bytes() for path in sorted((FIXTURES / "settings").iterdir()))
    yield (TESTS / "workloads/many_definitions.rb").read_bytes()
    yield b"A::B#m*()\n*.[]=\nlib/**/*.rb\nA=1 'B=2 3'\nruby -e 'p 1' | cat\n"


def session_seeds():
    yield b"TIDEMARK\r\n\x1a\n"
    yield from (path.read_bytes() for path in sorted((TESTS / "fuzz/sessions").iterdir()))
    made, heap = MadeSession(heap=True), made_heap.MadeHeap()
    stack = made.stack(made.thread(), "Cache#add")
    kept, dead = (made.object(stack, "String", born) for born in (0.1, 0.2))
    heap.add("String", holder=made_heap.ROOT_OBJECT, sample=kept)
    made.snapshot(1, heap, unreached=[dead])
    with tempfile.NamedTemporaryFile() as file:
        yield made.write(Path(file.name)).read_bytes()


def heap_seeds():
    yield (FIXTURES / "heaps/version-1.heap").read_bytes()
    heap = made_heap.MadeHeap()
    for kind in range(made_heap.CLASS + 1):
        holder = heap.add("Hash", 40, heap.module("Audit"), kind, "name", sample=kind)
        heap.link(made_heap.ROOT_OBJECT, heap.add("(imemo env)", 80, holder), kind, "other")
    yield heap.pack()


def scrubber_seeds():
    yield b"SELECT \"a\".* FROM `a` WHERE b IN (1, -2.5e-3, 'c''d') AND e = E'\\'' -- f\n/* g */"
    yield b'INSERT INTO "a" ("b") VALUES ($1, $x$y$x$), (NULL, x\'0\'); UPDATE "a" SET "b" = TRUE'
    yield b"GET /users/:id/(\\d+)/[a-z]{2}/0123456789abcdef"


def main(folder):
    makers = {"gc": gc_seeds, "profiles": profile_seeds, "settings": settings_seeds,
              "session": session_seeds, "scrubber": scrubber_seeds, "memory": memory_seeds,
              "heap": heap_seeds}
    for target, make in makers.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(make()):
            (folder / target / str(number)).write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
