"""`tidemark-cli memory` gives the right answer, line and holder, and the findings agree."""

import itertools
import json
import re
import subprocess

import pytest

from support import findings
from support import memory_programs as programs
from support.made_heap import ELEMENT, GLOBAL, ROOT_OBJECT, MadeHeap
from support.made_session import RUNNING, MadeSession
from support.places import CASES, rubies
from support.tidemark import Tidemark

MEMORY = CASES / "memory"
# bench/memory_verdicts.py runs each on every Ruby, both ways, and with its leak fixed.
RUNS = [
    *[(program, False) for program in programs.CASE_PROGRAMS],
    *[(program, program.answer != "native") for program in programs.OWN_PROGRAMS],
    *[(program, False) for program in programs.SHAPE_PROGRAMS],
    *[(program, True) for program in programs.HIDDEN_PROGRAMS
      if program.name in ("batch", "server", "last-gc", "log", "classes", "ruby-malloc")],
]
SAYS = {"native_leak": "outside Ruby’s objects", "big_string_leak": "large strings or arrays",
        "gc_left_disabled": "never ran again"}


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("program, heap, interpreter", [
    pytest.param(program, heap, ruby, id=f"{program.name}{'-heap' * heap}-{ruby.label}")
    for (program, heap), ruby in zip(RUNS, itertools.cycle(rubies()))
])
def test_a_known_program_gets_its_verdict(tidemark, program, heap, interpreter):
    outcome = programs.record(tidemark, interpreter, program, heap)
    assert programs.faults(program, outcome, heap) == []
    if program.prints_pid:
        first = outcome.findings.json["findings"][0]
        assert f"in process {outcome.findings.stdout.strip()}." in first["text"]
    if program.name in SAYS:
        first = outcome.findings.json["findings"][0]
        assert first["id"] == program.finding and SAYS[program.name] in first["text"]
        mebibytes = float(re.search(r"to ([\d.]+)\sMB", first["text"])[1]) * 1e6 / 2**20
        truth = int(re.findall(r"rss=(\d+)MB", outcome.findings.stderr)[-1])
        assert mebibytes == pytest.approx(truth, rel=0.1)


@pytest.fixture(scope="module")
def leak(tmp_path_factory):
    """Each of 400 requests keeps 20 strings of 5,000 bytes."""
    tidemark = Tidemark(tmp_path_factory.mktemp("leak"))
    command = [rubies()[-1], programs.OWN / "constant.rb"]
    return tidemark.record(command, "--heap", "--collect", "Service.handle").session


def test_the_figures_are_those_of_the_leak(tidemark, leak):
    report = tidemark.json("memory", leak, "--json")
    assert re.fullmatch(r"Grows by [\d.]+\skB a request: Strings from constant.rb:6, "
                        r"held by PageCache::STORE", report["verdict"]["title"])
    assert report["growth"]["bytes_per_request"] == pytest.approx(20 * 5040, rel=0.1)
    for row in (report["sites"][0], report["retainers"][0]):
        assert row["bytes"] == pytest.approx(400 * 20 * 5040, rel=0.1)
        assert 0 < row["growth_bytes"] < row["bytes"] < report["retained_bytes"] * 1.1
    growths = [site["growth_bytes"] for site in report["sites"]]
    assert growths == sorted(growths, reverse=True)
    assert growths[0] == pytest.approx(report["retainers"][0]["growth_bytes"], rel=0.1)
    assert all(site["growth_bytes"] > max(site["growth_bytes_error"], 1000) and
               "imemo" not in site["class"] for site in report["sites"])
    assert all(holder["growth_bytes"] > 1000 for holder in report["retainers"])


def test_a_batch_job_that_leaks_is_not_steady_without_heap(tidemark, any_ruby):
    session = tidemark.record([any_ruby, programs.OWN / "batch.rb"], "--mode", "gc").session
    assert tidemark.json("memory", session, "--json")["verdict"]["answer"] != "steady"


def test_the_line_that_adds_to_a_holder_is_named(tidemark, any_ruby):
    program = programs.Program(programs.OWN / "kinds.rb", "retained", mark="# entry")
    session = tidemark.record([any_ruby, program.path, "subscriber"], "--heap").session
    report = tidemark.json("memory", session, "--json")
    holder = report["retainers"][0]
    assert (holder["path"], holder["line"], holder["entries_line"]) == ("KEPT", 4, program.line)
    assert f"with entries from kinds.rb:{program.line}" in tidemark.run("memory", session).stdout


def test_a_request_in_progress_is_no_holder(tidemark):
    made = MadeSession(heap=True)
    thread = made.thread()
    stack = made.stack(thread, ("Shop#show", "/app/shop.rb", 1, 3))
    request = made.begin(thread, "Shop#show", 19.9)
    kept = [made.object(stack, "String", second + 0.5, 10**5) for second in range(20)]
    passing = made.object(stack, "String", 19.95, 10**7, request=request)
    made.end(request, {RUNNING: 0.2})
    for time in (5, 10, 20):
        heap = MadeHeap()
        for name, size, ids in (("$kept", 10**5, kept[:time]),
                                ("$current", 10**7, [passing] * (time == 20))):
            holder = heap.add("Array", 40, ROOT_OBJECT, GLOBAL, name)
            for sample in ids:
                heap.add("String", size, holder, ELEMENT, sample=sample)
        made.snapshot(time, heap)
    report = tidemark.json("memory", made.write(tidemark.folder / "made.tidemark"), "--json")
    assert [holder["path"] for holder in report["retainers"]] == ["$kept"]
    assert report["sites"][0]["growth_bytes"] == report["retainers"][0]["growth_bytes"]


def test_other_commands_agree_and_point_to_it(tidemark, leak):
    for command in (["findings"], ["summary"], ["report", "--format", "html"]):
        text = words(tidemark.run(*command, leak).stdout)
        assert "a request: Strings from constant.rb:6" in text and "tidemark-cli memory" in text


@pytest.mark.parametrize("by, name", [
    ("class", "String"), ("gem", "(the program)"), ("label", "Service.handle"),
    ("line", f"{programs.OWN}/constant.rb:6")])
def test_objects_are_added_up_as_asked(tidemark, leak, by, name):
    flags = ["--by", by, "--measure", "alive", "--limit", 1]
    rows = tidemark.json("memory", leak, "--json", *flags)["objects"]["rows"]
    assert [row["name"] for row in rows] == [name]
    text = tidemark.run("memory", leak, *flags).stdout
    assert name.split("/")[-1] in text and str(programs.OWN) not in text


@pytest.mark.parametrize("flags", [["--by", "colour"], ["--measure", "x"], ["--limit", "0"],
                                   ["--process", "1"], [MEMORY / "heap-dump.jsonl"]])
def test_bad_usage_is_refused(tidemark, leak, flags):
    result = tidemark.run("memory", leak, *flags, status=2)
    assert result.stderr and not result.stdout


def test_allocations_alone_give_line_class_and_bytes(tidemark, any_ruby):
    program = tidemark.write('require "json"\n5000.times { JSON.parse(%(["#{"x" * 4000}"])) }')
    session = tidemark.record([any_ruby, program], "--allocations").session
    report = tidemark.json("memory", session, "--json")
    assert report["sites_measure"] == "allocated"
    parsed = next(site for site in report["sites"] if site["own_file"])
    assert (parsed["class"], parsed["own_file"], parsed["own_line"]) == ("String", str(program), 2)
    assert "--heap" in tidemark.run("memory", session, "--measure", "alive", status=2).stderr


def test_one_dump_says_what_is_largest(tidemark):
    report = tidemark.json("memory", MEMORY / "heap-dump.jsonl", "--json")
    site = report["sites"][0]
    assert (report["verdict"]["answer"], report["retained_bytes"]) == ("unknown", 530_040)
    assert [site[key] for key in ("file", "line", "objects", "bytes", "growth_bytes")] == [
        "/srv/kiosk/lib/audit.rb", 17, 120, 496_440, None]
    assert "audit.rb:17" in report["verdict"]["title"]


@pytest.mark.parametrize("counts, answer", [
    ([10, 50], "retained"), ([10, 50, 90], "retained"), ([10, 90, 90], "steady"),
    ([50, 10], "steady")])
def test_dumps_are_compared(tidemark, counts, answer):
    def string(number, line, size):
        return json.dumps({"address": hex(0x1000 + 40 * number), "type": "STRING", "file": "a.rb",
                           "line": line, "memsize": size}) + "\n"

    paths = [tidemark.folder / f"{index}.json" for index in range(len(counts))]
    for path, count in zip(paths, counts):
        path.write_text(string(0, 1, 10**6) + "".join(string(n + 1, 2, 4000) for n in range(count)))
    report = tidemark.json("memory", *paths, "--json")
    assert report["verdict"]["answer"] == answer
    if answer == "retained":
        grown = [(site["line"], site["growth_bytes"]) for site in report["sites"]]
        assert grown == [(2, (counts[-1] - counts[0]) * 4000)]


def test_a_log_cannot_tell_native_memory_from_fragmentation(tidemark):
    report = tidemark.json("memory", MEMORY / "gc-stat-series.log", "--json")
    assert report["verdict"]["answer"] == "growing"
    assert all(word in report["verdict"]["text"] for word in ("native", "fragmentation", "--heap"))
    assert [process["answer"] for process in report["processes"]] == ["growing"] * 2
    trends = {counter["name"]: counter["trend"] for counter in report["processes"][0]["counters"]}
    assert (trends["resident_bytes"], trends["old_objects"], trends["count"]) == (
        "rising", "level", "total")


@pytest.mark.parametrize("answer, reading", [
    ("retained", lambda n: {"count": n, "major_gc_count": n // 5, "old_objects": 10**5 + n * 9000}),
    ("retained", lambda n: {"count": n, "heap_live_slots": 10**5 + n * 9000}),
    ("unknown", lambda n: {"count": n, "major_gc_count": 3, "old_objects": 10**5 + n * 9000}),
    ("steady", lambda n: {"count": n, "old_objects": 10**5 + n % 6 * 40_000}),
    ("steady", lambda n: {"count": n, "old_objects": 10**5 + min(n, 12) * 40_000}),
    ("uncollected", lambda n: {"count": 9, "heap_live_slots": 10**5 + n * 90_000}),
    ("growing", lambda n: {"count": n, "heap_allocated_pages": 200 + n * 50}),
    ("unknown", lambda n: {"count": n, "total_allocated_objects": n * 10**6}),
])
def test_a_log_of_any_keys_gets_a_verdict(tidemark, answer, reading):
    log = "".join(json.dumps({**reading(n), "minor_gc_count": 1}) + "\n" for n in range(30))
    assert tidemark.json("memory", "-", "--json", input=log)["verdict"]["answer"] == answer


def test_old_sessions_and_profiler_data_claim_only_what_they_show(tidemark, any_ruby):
    for name, answer in (("healthy", "steady"), ("native-leak", "growing")):
        report = tidemark.json("memory", findings.PROGRAMS / f"version-1-{name}.tidemark", "--json")
        assert (report["verdict"]["answer"], report["sites"]) == (answer, [])
    script = "GC::Profiler.enable; load ARGV.shift; puts JSON.generate(GC::Profiler.raw_data)"
    program = findings.PROGRAMS / "leak.rb"
    data = subprocess.check_output([any_ruby, "-rjson", "-e", script, program],
                                   text=True, env=tidemark.env)
    report = tidemark.json("memory", "-", "--json", input=data)
    raised = findings.Findings(None, tidemark.json("findings", "-", "--json", input=data)).leaks
    assert report["verdict"]["answer"] == ("retained" if raised else "unknown")
    assert report["retained_bytes"] is None
