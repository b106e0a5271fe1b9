"""The summary's figures, its scope, and what it says of collectors."""

import json

import pytest

from support.places import FIXTURES
from support.figures import times

MASTER = FIXTURES / "gc/constructed-master-json.json"

HANDLER = """
class Server
  def handle(depth) = depth.zero? ? sleep(0.002) : handle(depth - 1)
  def quiet = GC.start
end
GC.disable
12.times { Server.new.handle(2) }
GC.start
2.times { Server.new.quiet }
"""


def test_times_match_the_file(tidemark):
    records = json.loads(MASTER.read_text())
    gc = tidemark.summary(MASTER)["gc"]
    for key, field in [("cpu_ms", "GC_TIME"), ("pause_ms", "GC_PAUSE_TIME"),
                       ("mark_ms", "GC_MARK_WALL_TIME"), ("compact_ms", "GC_COMPACT_WALL_TIME")]:
        assert gc[key] == times(record[field] for record in records)


def test_a_range_holds_the_collections_that_start_in_it(tidemark):
    records = json.loads(MASTER.read_text())[10:30]
    first, last = (record["GC_INVOKE_WALL_TIME"] for record in (records[0], records[-1]))
    summary = tidemark.summary(MASTER, "--from", first, "--to", last)
    assert summary["gc"]["pause_ms"] == times(record["GC_PAUSE_TIME"] for record in records)
    assert summary["processes"][0]["gc_count"] == 60


def test_a_file_without_records_is_explained(tidemark):
    empty = FIXTURES / "gc/r34-json-null-after-disable.json"
    summary = tidemark.summary(empty)
    assert (summary["gc"]["count"], summary["gc"]["major_count"]) == (0, None)
    assert summary["warnings"]
    assert "GC::Profiler.enable" in summary["snippet"]
    assert "GC::Profiler.enable" in tidemark.run("summary", empty).stdout


def test_a_figure_that_some_records_lack_is_flagged(tidemark):
    records = json.loads(MASTER.read_text())
    del records[0]["GC_MARK_WALL_TIME"]
    summary = tidemark.summary("-", input=json.dumps(records))
    assert any("59 of 60" in warning for warning in summary["warnings"])


def test_collectors_and_what_they_leave_out(tidemark, any_ruby):
    session = tidemark.record(
        [any_ruby, tidemark.write(HANDLER)], "--mode", "gc", "--collect", "Server#handle",
        "--dont-collect", "Server#quiet", "--collect", "Server#hendle").session
    summary = tidemark.summary(session)
    handle, quiet, typo = summary["collectors"]
    assert (handle["calls"], handle["slowest_gc_share"]) == (36, 0)
    assert tidemark.json("stats", session, "--json")["slow_calls"][0]["requests"] == 12
    assert handle["latency_ms"]["p50"] >= 2
    assert (quiet["status"], quiet["calls"]) == ("dont-collect", 2)
    assert (typo["matched"], typo["nearest"], typo["latency_ms"]) == (False, "Server#handle", None)

    everything = tidemark.summary(session, "--all")["gc"]["count"]
    assert summary["gc"]["left_out_count"] == everything - summary["gc"]["count"] == 2
    assert summary["processes"][0]["gc_count"] == everything
    text = tidemark.run("summary", session).stdout
    assert "2 uncollected GCs are left out: they started while collection was OFF" in text


@pytest.mark.parametrize("command", ["summary", "stats", "findings"])
def test_a_file_is_needed(tidemark, command):
    assert "Name a file" in tidemark.run(command, status=2).stderr
    assert "together" in tidemark.run(command, MASTER, MASTER, status=2).stderr
    assert "absent" in tidemark.run(command, "absent", status=2).stderr
