"""The verdict on memory claims no more than its data shows, in a Ruby programmer's words."""

import json

import pytest

from support.made_heap import CONSTANT, ROOT, ROOT_OBJECT, THREAD, VARIABLE, MadeHeap
from support.made_session import MadeSession


def write_dump(path, kind, count):
    lines = [{"type": "ROOT", "root": "vm", "references": ["0x1000"]}] * (kind != "since")
    lines += [{"address": hex(0x1000 + 40 * n), "type": "STRING", "file": "a.rb", "line": 2,
               "generation": 1, "memsize": 4000} for n in range(count)]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines)
                    + '{"address":"0x9' * (kind == "cut"))
    return path


@pytest.mark.parametrize("part", ["cut", "since"])
@pytest.mark.parametrize("counts, answer", [
    ([90, -10], "unknown"), ([-10, 90], "unknown"), ([-10, -90], "unknown"),
    ([50, 50, -10], "unknown"), ([-10, 50, 50], "unknown"),
    ([10, -90], "retained"), ([10, 90, -20], "retained"), ([-5, 10, 90], "retained")])
def test_a_partial_dump_gives_no_all_clear_and_no_false_growth(tidemark, part, counts, answer):
    """A negative count is that of a partial dump."""
    paths = [write_dump(tidemark.folder / f"{index}.json", part if count < 0 else "", abs(count))
             for index, count in enumerate(counts)]
    report = tidemark.json("memory", *paths, "--json")
    assert report["verdict"]["answer"] == answer
    if answer == "retained":
        assert report["sites"][0]["growth_bytes"] == 80 * 4000
    else:
        assert "incomplete dump" in report["verdict"]["title"]
        assert max(counts) < 0 or not any(site["growth_bytes"] for site in report["sites"])


def test_trends_follow_readings_that_come_unevenly(tidemark):
    log = "".join(json.dumps({
        "elapsed_s": n + 15 * (n == 39), "count": n, "major_gc_count": n // 5,
        "rss_kb": 13_000 + 600 * n, "old_objects": 13_000 + 3000 * (n // 8),
        "heap_live_slots": 50_000 + n % 4 * 9000}) + "\n" for n in range(40))
    counters = tidemark.json("memory", "-", "--json", input=log)["processes"][0]["counters"]
    trends = {counter["name"]: counter["trend"] for counter in counters}
    assert (trends["resident_bytes"], trends["heap_live_slots"]) == ("rising", "level")
    assert trends["old_objects"] != "level"


def write_leak(tidemark, sizes, resident):
    """Ten times a second, one line keeps an object of each class in `sizes`."""
    made = MadeSession(heap=True)
    thread = made.thread()
    line = made.stack(thread, ("Job.run", "job.rb", 3, 1))
    kept = []
    for number in range(1, 201):
        time = number / 10
        kept += [(name, size, made.object(line, name, time - 0.05, size))
                 for name, size in sizes.items()]
        made.resident(time, 30_000_000 + number * resident)
        if number % 10 == 0:
            made.gc(thread, [(time - 0.02, 0.001)], major=True)
        if number % 50 == 0:
            heap = MadeHeap()
            store = heap.add("Array", 40, heap.module("Job"), CONSTANT, "ALL")
            for name, size, sample in kept:
                place = (ROOT_OBJECT, THREAD) if name == "Thread" else (store,)
                heap.add(name, size, *place, sample=sample)
            made.snapshot(time, heap)
    return made.write(tidemark.folder / "leak.tidemark")


def test_threads_are_named_as_such_with_what_is_resident(tidemark):
    verdict = tidemark.json("memory", write_leak(tidemark, {"Thread": 10**6}, 30_000),
                            "--json")["verdict"]
    title = " ".join(verdict["title"].split())
    assert "kB resident) a second: Threads from job.rb:3, held by (live threads)" in title
    assert float(title.split("(")[1].split()[0]) == pytest.approx(300, rel=0.02)
    assert "whole stack" in verdict["text"] and "pool" in verdict["text"]


@pytest.mark.parametrize("sizes, name", [
    ({"(hidden object)": 9000, "(imemo ment)": 8000, "Class": 7000}, "Classes"),
    ({"(imemo env)": 9000, "Proc": 8000}, "Procs"),
    ({"(imemo iseq)": 20_000, "String": 40}, "compiled code"),
    ({"(ment)": 20_000}, "method definitions"),
    ({"(hidden Array)": 20_000}, "internal data of Ruby or a C extension")])
def test_titles_do_not_lead_with_internals(tidemark, sizes, name):
    verdict = tidemark.json("memory", write_leak(tidemark, sizes, 20_000), "--json")["verdict"]
    assert f"B a second: {name} from job.rb:3" in verdict["title"]
    assert "makes only" not in verdict["text"]


def test_a_lines_share_of_its_holder_is_over_the_holders_time(tidemark):
    """What goes before the last snapshot makes the list of lines cover another time."""
    made = MadeSession(heap=True)
    thread = made.thread()
    sizes = {made.stack(thread, ("Job.run", "job.rb", line, 1)): size
             for line, size in {3: 8000, 4: 6000, 5: 6000}.items()}
    kept = []
    for number in range(1, 201):
        time = number / 10
        kept += [(size, made.object(line, "String", time - 0.05, size))
                 for line, size in sizes.items()]
        made.resident(time, 30_000_000 + number * 20_000)
        if number % 10 == 0:
            made.gc(thread, [(time - 0.02, 0.001)], major=True)
        if number in (105, 200):
            heap = MadeHeap()
            store = heap.add("Array", 40, heap.module("Job"), CONSTANT, "ALL")
            heap.add("Thread", 1_500_000 if number < 200 else 40, ROOT_OBJECT, THREAD)
            for size, sample in kept:
                heap.add("String", size, store, sample=sample)
            made.snapshot(time, heap)
    leak = made.write(tidemark.folder / "leak.tidemark")
    assert "makes only 40.0% of" in tidemark.json("memory", leak, "--json")["verdict"]["text"]


def test_a_holder_that_loses_its_name_has_not_gained_all_it_holds(tidemark):
    """As a method's variable does, once the method has returned."""
    made = MadeSession(heap=True)
    thread = made.thread()
    line = made.stack(thread, ("Job.run", "job.rb", 3, 1))
    store_sample, kept = made.object(line, "Array", 0.01), []
    for number in range(1, 201):
        time = number / 10
        kept.append(made.object(line, "String", time - 0.05, 20_000))
        made.resident(time, 30_000_000 + number * 20_000)
        if number % 10 == 0:
            made.gc(thread, [(time - 0.02, 0.001)], major=True)
        if number in (120, 200):
            heap = MadeHeap()
            place = ((heap.module("Job"), CONSTANT, "CURRENT") if number < 200
                     else (ROOT_OBJECT, ROOT, "machine_context"))
            store = heap.add("Array", 40, heap.add("Worker", 40, *place), VARIABLE, "@done",
                             sample=store_sample)
            for sample in kept:
                heap.add("String", 20_000, store, sample=sample)
            made.snapshot(time, heap)
    report = tidemark.json("memory", made.write(tidemark.folder / "leak.tidemark"), "--json")
    assert [holder["growth_bytes"] for holder in report["retainers"]] == [80 * 20_000]


def test_the_allocation_tracers_table_is_named(tidemark):
    path = write_dump(tidemark.folder / "heap.json", "", 3)
    with path.open("a") as dump:
        for line in ({"address": "0x8", "type": "CLASS", "name": "Object", "memsize": 40},
                     {"address": "0x9000", "type": "DATA", "class": "0x8", "memsize": 10**6,
                      "struct": "ObjectTracing/allocation_info_tracer"}):
            print(json.dumps(line), file=dump)
    assert "info_tracer" in tidemark.json("memory", path, "--json")["retainers"][0]["path"]


def test_a_range_past_the_end_is_called_that(tidemark):
    leak = write_leak(tidemark, {"String": 9000}, 9000)
    verdict = tidemark.json("memory", leak, "--json", "--from", 50)["verdict"]
    assert "past the end" in verdict["title"] and "ends at 20.0" in verdict["text"]
