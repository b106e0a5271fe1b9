"""Builds a small profile in each of the layouts that Vernier's versions write."""

ORIGIN = 5_000_000.0  # ms on the monotonic clock
LAYOUTS = ("per-thread", "shared-strings", "shared-tables")
FUNCTIONS = [("<main>", "app.rb", 0), ("Cart#total", "app.rb", 7), ("Array#sum", "<cfunc>", 0)]

# A GC in one stall, one in three, and one whose sweep is still to finish.
# The first two have their stall divided where marking ends, as newer versions do.
GC_MARKERS = [
    ("GC pause", 1, 2),  # the end of a GC that began before the profile
    ("GC start", 10.1, None), ("GC pause", 10, 13), ("GC end marking", 13, None),
    ("GC end sweeping", 14.9, None), ("GC pause", 13, 15),
    ("GC start", 20.1, None), ("GC pause", 20, 21),
    ("GC pause", 24, 26), ("GC end marking", 26, None), ("GC pause", 26, 26.5),
    ("GC end sweeping", 30.9, None), ("GC pause", 30, 31),
    ("GC start", 40.1, None), ("GC end marking", 44, None), ("GC pause", 40, 45),
]


def columns(rows, *names):
    return {**{name: [row[i] for row in rows] for i, name in enumerate(names)}, "length": len(rows)}


def profile(layout):
    """Main has 5 samples in Array#sum and 2 in Cart#total; a worker has 3 in <main>."""
    strings = []

    def intern(text):
        if text not in strings:
            strings.append(text)
        return strings.index(text)

    def thread(name, samples):
        markers = [
            (intern(label), ORIGIN + start, end and ORIGIN + end, int(bool(end)),
             {"type": label.upper().replace(" ", "_"), "gc_by": "newobj"})
            for label, start, end in [("Thread Running", 0, 50), *GC_MARKERS]
        ]
        rows = [(stack, ORIGIN + time, weight) for stack, time, weight in samples]
        return {
            "name": name, "pid": "4242", "registerTime": ORIGIN,
            "samples": {**columns(rows, "stack", "time", "weight"), "weightType": "samples"},
            "markers": columns(markers, "name", "startTime", "endTime", "phase", "data"),
        }

    functions = [(intern(name), intern(file), line) for name, file, line in FUNCTIONS]
    threads = [thread("main", [(2, 3, 5), (1, 35, 2)]), thread("worker", [(0, 4, 3)])]
    tables = {
        "stackTable": columns([(0, None), (1, 0), (2, 1)], "frame", "prefix"),
        "frameTable": columns([(0, 3), (1, 8), (2, 0)], "func", "line"),
        "funcTable": columns(functions, "name", "fileName", "lineNumber"),
        "stringArray": strings,
    }
    shared = {}
    if layout == "shared-strings":
        shared = {"stringArray": tables.pop("stringArray")}
    elif layout == "shared-tables":
        shared, tables = tables, {}
        shared["stackTable"] = columns([(0, 0), (1, 1), (2, 1)], "frame", "prefixOffset")
        shared["sources"] = {"filename": shared["funcTable"].pop("fileName")}
        shared["funcTable"]["source"] = [0, 1, 2]
    return {
        "meta": {"interval": 1, "startTime": ORIGIN, "product": "Ruby/Vernier"},
        **({"shared": shared} if shared else {}),
        "threads": [{**each, **tables} for each in threads],
    }
