"""Writes each fuzzing target's first inputs into FOLDER/TARGET. Usage: make_seeds FOLDER"""

import json
import random
import sys
from pathlib import Path

from support import speedscope, vernier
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
FOREIGN_JSON = [[{"ph": "X", "pid": 1}], {"nodes": [{"callFrame": {}}]},
                {"address": "0x1", "type": "STRING", "memsize": 40}]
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


def settings_seeds():
    yield from (path.read_bytes() for path in sorted((FIXTURES / "settings").iterdir()))
    yield (TESTS / "workloads/many_definitions.rb").read_bytes()
    yield b"A::B#m*()\n*.[]=\nlib/**/*.rb\nA=1 'B=2 3'\nruby -e 'p 1' | cat\n"


def session_seeds():
    yield b"TIDEMARK\r\n\x1a\n"
    yield from (path.read_bytes() for path in sorted((TESTS / "fuzz/sessions").iterdir()))


def scrubber_seeds():
    yield b"SELECT \"a\".* FROM `a` WHERE b IN (1, -2.5e-3, 'c''d') AND e = E'\\'' -- f\n/* g */"
    yield b'INSERT INTO "a" ("b") VALUES ($1, $x$y$x$), (NULL, x\'0\'); UPDATE "a" SET "b" = TRUE'
    yield b"GET /users/:id/(\\d+)/[a-z]{2}/0123456789abcdef"


def main(folder):
    makers = {"gc": gc_seeds, "profiles": profile_seeds, "settings": settings_seeds,
              "session": session_seeds, "scrubber": scrubber_seeds}
    for target, make in makers.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(make()):
            (folder / target / str(number)).write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
