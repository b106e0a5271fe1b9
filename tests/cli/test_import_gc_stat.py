"""GC.stat logged over time. tests/unit/test-stat-log.c has many more layouts."""

import json
import subprocess

from support.places import CASES

CASE = CASES / "memory/gc-stat-series.log"
EXPECTED = json.loads((CASES / "memory/gc-stat-series.expected.json").read_text())

# Writes five readings in each way, and prints the GCs between the first and the last.
PROGRAM = """
%w[json pp yaml].each { require _1 }
stats = Array.new(5) { |i| i.times { GC.start(full_mark: false) }.then { GC.stat } }
{
  json: stats.map(&:to_json), pretty: stats.map { JSON.pretty_generate(_1) }, list: stats.to_json,
  inspect: stats.map(&:inspect), pp: stats.map(&:pretty_inspect), yaml: stats.map(&:to_yaml),
  yaml_list: stats.to_yaml, pp_list: stats.pretty_inspect,
  logfmt: stats.map { |stat| stat.map { _1.join("=") }.join(" ") },
  csv: [stats[0].keys, *stats.map(&:values)].map { _1.join(",") },
}.each { |name, lines| File.open("#{name}.log", "w") { _1.puts(lines) } }
puts stats[-1][:count] - stats[0][:count]
"""


def counts(summary):
    return [(process["pid"], process["gc_count"]) for process in summary["processes"]]


def test_the_case(tidemark):
    summary = tidemark.summary(CASE)
    each = EXPECTED["collections_each"]
    assert counts(summary) == [(7, each), (11, each)]
    assert summary["gc"]["count"] == 2 * each
    assert summary["gc"]["major_count"] == 2 * EXPECTED["majors_each"]
    assert summary["processes"][0]["peak_rss_bytes"] == EXPECTED["rss_kb"][1] * 1024
    assert not summary["has_gc_data"] and len(summary["warnings"]) == 1
    assert tidemark.summary(CASE, "--from", 60, "--to", 180)["gc"]["count"] == 24


def test_as_each_ruby_prints_it(tidemark, ruby):
    gcs = int(subprocess.check_output([ruby, tidemark.write(PROGRAM)], cwd=tidemark.folder))
    logs = list(tidemark.folder.glob("*.log"))
    assert len(logs) == 10
    for log in logs:
        summary = tidemark.summary(log)
        assert counts(summary) == [(None, gcs)] and summary["complete"], log.name


def test_newest_first_and_cut_short(tidemark):
    lines = CASE.read_text().splitlines(True)
    backwards = tidemark.summary("-", input="".join(reversed(lines)))
    assert sorted(counts(backwards)) == counts(tidemark.summary(CASE))
    cut = tidemark.summary("-", input="".join(lines)[:-200])
    assert counts(cut) == [(7, 174), (11, 168)] and not cut["complete"]


def test_rotated_logs_join(tidemark):
    lines = CASE.read_text().splitlines(True)
    (tidemark.folder / "log.1").write_text("".join(lines[:25]))
    (tidemark.folder / "log").write_text("".join(lines[25:]))
    assert tidemark.json("memory", "log", "log.1", "--json") == tidemark.json(
        "memory", CASE, "--json")


def test_what_the_log_lacks_is_not_made_up(tidemark):
    summary = tidemark.summary("-", input="old_objects=9 rss=31000\n" * 3)
    assert summary["gc"]["count"] is None and summary["processes"][0]["peak_rss_bytes"] is None
    assert "no unit" in summary["warnings"][-1]
