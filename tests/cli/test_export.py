"""Each export is read back by Tidemark or by its real consumer, and must give the same figures."""

import base64
import collections
import csv
import html
import json
import os
import re
import shutil
import subprocess

import pytest

from cli.test_import_samples import locale  # noqa: F401
from support.leaking_shop import write_leaking_shop
from support.places import FIXTURES, rubies
from support.profiles import (NODE_PREFIX, PROGRAM, methods_by_name, need, need_module, output_of,
                              page_in_chromium)
from support.tidemark import Tidemark
from support.window import wait_until

RAW = ("raw-json", "raw-csv")
MODES = ("sample", "trace")
CHECKED = ("Shop#run", "Shop#down", "Shop#<=>", "Shop#<script>", "Kernel#sleep")
GC_SAMPLES = sorted(
    path for path in (FIXTURES / "gc").iterdir()
    if not path.name.endswith(".expected.json") and path.with_suffix(".expected.json").exists()
)


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    tidemark = Tidemark(tmp_path_factory.mktemp("sessions"))
    command = [rubies()[0], tidemark.write(PROGRAM + "Process.wait(fork { GC.start })")]
    flags = ("--allocations", "--collect", "Shop#run", "--dont-collect", "Shop#tidy")
    return {mode: tidemark.record(command, "--mode", mode, *flags).session for mode in MODES}


def export(tidemark, file, format, *flags):
    path = tidemark.folder / f"export.{format}"
    tidemark.run("export", file, "--format", format, "-o", path, *flags)
    return path


def expected(tidemark, file, key, *flags):
    methods = methods_by_name(tidemark, file, *flags)
    return {name: methods[name][key] for name in CHECKED}


def assert_times(seconds, wanted, tolerance=1e-5):
    assert {name: seconds[name] for name in wanted} == pytest.approx(wanted, abs=tolerance)


def figures(summary):
    return summary["gc"], [process["gc_count"] for process in summary["processes"]]


@pytest.mark.parametrize("sample", GC_SAMPLES, ids=lambda path: path.name)
def test_imported_collections_read_back(tidemark, sample):
    original = tidemark.summary(sample)
    for format in RAW:
        if not original["has_gc_data"]:
            assert "no GC data" in tidemark.run("export", sample, "-f", format, status=2).stderr
            continue
        first = export(tidemark, sample, format)
        assert figures(tidemark.summary(first)) == figures(original)
        assert tidemark.run("export", first, "--format", format).stdout == first.read_text()


@pytest.mark.parametrize("format", RAW)
def test_recorded_collections_read_back(tidemark, sessions, format):
    session = sessions["sample"]
    assert "left out" in tidemark.run("export", session, "--format", format).stderr
    everything = export(tidemark, session, format, "--all")
    for flags in ([], ["--all"], ["--from", 0.1]):
        assert figures(tidemark.summary(everything, *flags)) == figures(
            tidemark.summary(session, *flags))
    part = tidemark.summary(export(tidemark, session, format, "--from", 0.1))["gc"]
    assert {**part, "left_out_count": 0} == {
        **tidemark.summary(session, "--from", 0.1)["gc"], "left_out_count": 0}
    assert tidemark.summary(export(tidemark, session, format, "--from", 999))["gc"]["count"] == 0


def test_raw_json_has_rubys_own_keys_and_values(tidemark):
    sample = FIXTURES / "gc/r40-json-generate.json"
    records = json.loads(export(tidemark, sample, "raw-json").read_text())
    ours = [{key: value for key, value in record.items() if not key.startswith("TIDEMARK_")}
            for record in records]
    assert ours[:-1] == json.loads(sample.read_text())[:-1]  # the last one is unfinished


def test_no_output_follows_the_locale(tidemark, sessions, locale):  # noqa: F811
    commands = {"report": "flat graph json",
                "export": "raw-json raw-csv folded speedscope firefox chrome callgrind"}
    for command, formats in commands.items():
        for format in formats.split():
            words = command, sessions["sample"], "--format", format
            local = tidemark.run(*words, env={**locale, "LANGUAGE": "C"})
            assert local.stdout == tidemark.run(*words).stdout


def test_a_name_stays_text_in_a_spreadsheet(tidemark, sessions):
    with export(tidemark, sessions["sample"], "raw-csv").open(newline="") as file:
        assert "'=a\"<i>" in {row["TIDEMARK_THREAD"] for row in csv.DictReader(file)}


@pytest.mark.parametrize("mode", MODES)
def test_folded(tidemark, sessions, mode):
    methods = methods_by_name(tidemark, export(tidemark, sessions[mode], "folded"))
    seconds = {name: method["total_time"] / 1e6 for name, method in methods.items()}
    assert_times(seconds, expected(tidemark, sessions[mode], "total_time"))


def totals_in_speedscope(tidemark, path):
    """Loads the file as speedscope's own command does, and reads its table, in seconds."""
    page = need_module("speedscope") / "dist/release/index.html"
    loader = tidemark.folder / "load.js"
    contents = base64.b64encode(path.read_bytes()).decode()
    loader.write_text(f"speedscope.loadFileFromBase64('export.json', '{contents}')")
    units = {"s": 1, "ms": 1e-3, "µs": 1e-6}

    def table():
        url = f"{page.as_uri()}#localProfilePath={loader}&view=sandwich"
        cells = html.unescape(re.sub(r"(<[^>]*>)+", "|", page_in_chromium(url, tidemark.folder)))
        rows = re.findall(r"\|([\d.]+)(s|ms|µs) \([^|]*\|[^|]*\|([^|]*)", cells)
        return {name: float(value) * units[unit] for value, unit, name in rows}

    return wait_until(table, "speedscope's table", 120)


def main_thread(tidemark, session):
    return "--process", tidemark.summary(session)["processes"][0]["pid"], "--thread", "main"


@pytest.mark.parametrize("mode", MODES)
def test_speedscope(tidemark, sessions, mode):
    flags = main_thread(tidemark, sessions[mode])
    seconds = totals_in_speedscope(tidemark, export(tidemark, sessions[mode], "speedscope", *flags))
    assert_times(seconds, expected(tidemark, sessions[mode], "total_time", *flags), 0.006)


@pytest.mark.parametrize("mode", MODES)
def test_callgrind(tidemark, sessions, mode):
    path = export(tidemark, sessions[mode], "callgrind")
    for inclusive, key in (("yes", "total_time"), ("no", "self_time")):
        text = output_of(need("callgrind_annotate"), f"--inclusive={inclusive}", "--auto=no",
                         "--threshold=100", "--show=Nanoseconds", "--show-percs=no", path)
        seconds = collections.Counter()
        for cost, name in re.findall(r"^ *([\d,]+) +\S+?:(.+)$", text, re.M):
            seconds[name] += int(cost.replace(",", "")) / 1e9
        assert_times(seconds, expected(tidemark, sessions[mode], key))


@pytest.mark.parametrize("mode", MODES)
def test_pprof(tidemark, sessions, mode):
    path = export(tidemark, sessions[mode], "pprof")

    def table(column, *flags):
        text = output_of(need("go"), "tool", "pprof", "-top", "-nodefraction=0", *flags, path)
        rows = re.findall(r"^ *(\d+)\S* +\S+% +\S+% +(\d+)\S* +\S+% +(.+)$", text, re.M)
        return {row[2]: int(row[column]) for row in rows}

    seconds = {name: value / 1e9 for name, value in table(1, "-unit=ns").items()}
    assert_times(seconds, expected(tidemark, sessions[mode], "total_time"))
    assert table(1, "-sample_index=alloc_objects")["Shop#run"] == pytest.approx(200_000, rel=0.2)
    if mode == "trace":
        assert table(0, "-sample_index=calls")["Shop#down"] == 3
    released = ["calls", "alloc_objects", "time"][mode == "sample":]
    for number, name in enumerate(released):
        assert f"Type: {name}\n" in output_of(need("go"), "tool", "pprof", "-top",
                                              f"-sample_index={number}", path)


@pytest.fixture
def firefox_profiler(tmp_path_factory):
    script = need_module("@firefox-devtools/profiler-cli") / "dist/profiler-cli.js"
    node = shutil.which("node", path=NODE_PREFIX / "bin") or need("node")
    if int(output_of(node, "--version")[1:].split(".")[0]) < 24:
        pytest.skip("the Firefox Profiler's command needs Node.js 24")
    env = {**os.environ, "PROFILER_CLI_NO_SYMBOLICATE": "1",
           "PROFILER_CLI_SESSION_DIR": str(tmp_path_factory.mktemp("fx"))}

    def succeeds(*arguments):
        result = subprocess.run([node, script, *arguments], env=env, capture_output=True)
        return result.returncode == 0

    def ask(path, *question):
        # On a busy machine "load" gives up waiting, but its daemon goes on starting.
        succeeds("load", path, "--session", "test")
        wait_until(lambda: succeeds("status", "--session", "test"), "the profile to load", 120)
        answer = output_of(node, script, *question, "--json", "--session", "test", env=env)
        return json.loads(answer)

    yield ask
    succeeds("stop", "--all")


@pytest.mark.parametrize("mode", MODES)
def test_firefox(tidemark, sessions, mode, firefox_profiler):
    flags = main_thread(tidemark, sessions[mode])
    path = export(tidemark, sessions[mode], "firefox", *flags)
    found = firefox_profiler(path, "thread", "functions", "--limit", 9999)
    seconds = {function["name"]: function["totalSamples"] / 1e3 for function in found["functions"]}
    assert_times(seconds, expected(tidemark, sessions[mode], "total_time", *flags))


def test_firefox_with_collections_alone(tidemark, firefox_profiler):
    sample = FIXTURES / "gc/constructed-master-json.json"
    markers = firefox_profiler(export(tidemark, sample, "firefox"), "thread", "markers")
    assert markers["totalMarkerCount"] == tidemark.summary(sample)["gc"]["count"]


def test_chrome_follows_the_trace_event_format(tidemark, sessions):
    session = sessions["sample"]
    events = json.loads(export(tidemark, session, "chrome").read_text())["traceEvents"]
    stacks = collections.defaultdict(list)
    clocks = collections.defaultdict(float)
    seconds = collections.Counter()
    for event in events:
        track = event["pid"], event["tid"]
        if event["ph"] in "BEX":
            assert event["ts"] >= clocks[track] - 1e-6, "slices on a track must nest"
            clocks[track] = event["ts"] + event.get("dur", 0)
        if event["ph"] == "B":
            stacks[track].append(event)
        elif event["ph"] == "E":
            begun = stacks[track].pop()
            assert begun["name"] == event["name"]
            if all(outer["name"] != event["name"] for outer in stacks[track]):
                seconds[event["name"]] += (event["ts"] - begun["ts"]) / 1e6
    assert not any(stacks.values())
    assert_times(seconds, expected(tidemark, session, "total_time"), 1e-3)

    named = {(event["pid"], event["tid"]) for event in events if event["name"] == "thread_name"}
    assert set(clocks) <= named
    assert [event["ph"] for event in events if event["cat"] == "collector"][:1] == ["b"]
    stalled = sum(event["dur"] for event in events if event["ph"] == "X") / 1e3
    assert stalled == pytest.approx(tidemark.summary(session)["gc"]["pause_ms"]["total"], rel=1e-3)


def test_chrome_in_speedscope(tidemark):
    sample = FIXTURES / "gc/constructed-master-json.json"
    seconds = totals_in_speedscope(tidemark, export(tidemark, sample, "chrome"))
    longest = max(seconds, key=seconds.get)
    assert longest.startswith("GC (major)")
    pause = tidemark.summary(sample)["gc"]["pause_ms"]["max"]
    assert seconds[longest] * 1e3 == pytest.approx(pause, abs=0.01)


@pytest.mark.parametrize("chart", ["flame", "timeline"])
@pytest.mark.parametrize("kind, start", [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_charts(tidemark, sessions, chart, kind, start):
    assert export(tidemark, sessions["sample"], f"{chart}-{kind}").read_bytes().startswith(start)


def test_the_exported_timeline_is_the_chart_commands(tidemark, sessions):
    tidemark.run("chart", sessions["sample"], "-o", "chart.png")
    exported = export(tidemark, sessions["sample"], "timeline-png")
    assert exported.read_bytes() == (tidemark.folder / "chart.png").read_bytes()


def test_the_chart_of_memory_has_its_legend_and_scale(tidemark):
    path = export(tidemark, write_leaking_shop(tidemark.folder), "memory-pdf")
    words = output_of(need("pdftotext"), path, "-")
    assert "Heap snapshot" in words and re.search(r"100\sMB", words)


def test_a_flame_graph_follows_the_options(tidemark, sessions):
    def words(*flags):
        path = export(tidemark, sessions["sample"], "flame-pdf", *flags)
        return output_of(need("pdftotext"), path, "-")

    assert "Kernel#sleep" in words()
    filtered = words("--hide-method", "Kernel#sleep")
    assert "Shop#run" in filtered and "Kernel#sleep" not in filtered
    empty = " ".join(words("--from", "1000").split())
    assert "Shop#run" not in empty and "No method data was collected" in empty
    assert "only a part" not in words() and "Your code" in words()
    assert "only a part of the session. Thread: main." in words("--thread", "main:1")
    assert "only a part of the session. Selected range" in words("--from", "0.01")
    assert "Shop#run" not in words("--focus", "Shop#down")


def test_an_empty_or_misnamed_picture_is_told_of(tidemark, sessions):
    def told(*flags):
        return tidemark.run("export", sessions["sample"], "-f", "flame-png", *flags).stderr

    assert "holds PNG, although its name ends in “.svg”" in told("-o", "x.svg")
    assert "holds" not in told("-o", "x.PNG") + told("-o", "x")
    assert "No method data" in told("-o", "x.png", "--from", "1000")


@pytest.mark.parametrize("file, format, message", [
    ("jruby/api.json", "flame-svg", "whole stacks"),
    ("jruby/api.json", "memory-svg", "no readings of memory"),
    ("jruby/api.json", "timeline-png", "no GC data"),
    ("jruby/api.json", "folded", "whole stacks"),
    ("jruby/api.json", "chrome", "timestamps"),
    ("jruby/api.json", "raw-csv", "no GC data"),
    ("gc/r31-json-generate.json", "pprof", "no method data"),
])
def test_what_a_session_cannot_give_is_refused(tidemark, file, format, message):
    result = tidemark.run("export", FIXTURES / file, "--format", format, "-o", "out", status=2)
    assert message in result.stderr
    assert [path.name for path in tidemark.folder.iterdir()] == ["home"]
