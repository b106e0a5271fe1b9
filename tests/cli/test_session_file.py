import gzip
import json
import os
import subprocess

import pytest

from bench import big_session
from support.places import FIXTURES
from support.recorded import collections, methods

SESSIONS = FIXTURES / "sessions"


@pytest.fixture
def whole(tmp_path):
    path = tmp_path / "whole.tidemark"
    big_session.write_collections(path, 400)
    return path.read_bytes()


def summary_of(tidemark, data, **options):
    (tidemark.folder / "input").write_bytes(data)
    return tidemark.summary("input", **options)


@pytest.mark.parametrize("path", sorted(SESSIONS.glob("*.tidemark")), ids=lambda path: path.stem)
def test_every_format_version_opens_whole(tidemark, path):
    expected = json.loads(path.with_suffix(".json").read_text())
    summary = tidemark.summary(path)
    assert summary["complete"] and not summary["warnings"]
    assert [process["gc_count"] for process in summary["processes"]] == expected["gc_counts"]
    assert summary["gc"]["count"] == expected["collected"]
    assert summary["gc"]["pause_ms"]["total"] == expected["pause_ms"]
    assert [row["calls"] for row in summary["collectors"]] == expected["calls"]
    assert methods(tidemark, path)["Job#run"].total == pytest.approx(expected["job_seconds"])


@pytest.mark.parametrize("batch_size", [1000, 1_000_000], ids=["in turns", "one after another"])
def test_collections_of_all_processes_are_put_in_order(tidemark, tmp_path, batch_size):
    big_session.write_collections(tmp_path / "alone", 500)
    big_session.write_collections(tmp_path / "three", 1500, processes=3, batch_size=batch_size)
    rows = collections(tidemark, tmp_path / "alone")
    for first, last in [(0, 499), (1, 1), (17, 260), (498, 499)]:
        span = ["--from", rows[first]["GC_INVOKE_WALL_TIME"] - 0.001,
                "--to", rows[last]["GC_INVOKE_WALL_TIME"] + 0.003]
        found = tidemark.summary("three", *span)["gc"]
        pause = sum(row["GC_PAUSE_TIME"] for row in rows[first:last + 1])
        assert found["count"] == 3 * (last + 1 - first)
        assert found["pause_ms"]["total"] == pytest.approx(3000 * pause, abs=0.001)


def test_many_collections_keep_their_figures_and_stalls(tidemark, tmp_path):
    count = 30_000

    def records():
        for n in range(1, count + 1):
            yield big_session.record(big_session.GC_BEGIN, n, n * 10**7, 0, 1, 0, 1, 1, 0, 3 * n)
            for stall in range(n % 3):
                yield big_session.record(big_session.GC_STALL, stall * 10**6, n, n, 0, n)
            yield big_session.record(big_session.GC_END, 7 * n, 8 * n, 0, 0, 0, n // 20_000)

    big_session.write(tmp_path / "many", "gc", records())
    assert [
        (row["TIDEMARK_NUMBER"], row["TIDEMARK_ALLOCATIONS"], row["HEAP_LIVE_OBJECTS"],
         round(row.get("GC_PAUSE_TIME", 0) * 1e9), row.get("TIDEMARK_RSS"))
        for row in collections(tidemark, tmp_path / "many")
    ] == [(n, 3 * n, 7 * n, n % 3 * n, None if n < 20_000 else 0) for n in range(1, count + 1)]
    trace = json.loads(tidemark.run("export", "many", "--format", "chrome").stdout)
    stalls = [(event["args"]["number"], event["ts"], round(event["dur"] * 1000))
              for event in trace["traceEvents"] if "mark_ms" in event.get("args", {})]
    assert stalls == [(n, n * 10**4 + stall * 1000, n)
                      for n in range(1, count + 1) for stall in range(n % 3)]


def test_cut_file_keeps_its_prefix(tidemark, whole):
    counts = []
    for length in range(200, len(whole), len(whole) // 15):
        summary = summary_of(tidemark, whole[:length])
        assert not summary["complete"] and "cut short" in summary["warnings"][0]
        counts.append(summary["gc"]["count"])
    assert counts == sorted(set(counts)) and counts[-1] > 350
    assert not summary_of(tidemark, whole[:-1])["complete"]


def test_damage_is_found_and_located(tidemark, whole):
    for offset in range(300, len(whole), len(whole) // 15):
        damaged = whole[:offset] + bytes([whole[offset] ^ 0x10]) + whole[offset + 1:]
        summary = summary_of(tidemark, damaged)
        assert not summary["complete"] and "byte" in summary["warnings"][0]
        assert summary["gc"]["count"] <= summary_of(tidemark, whole[:offset])["gc"]["count"]


def test_unknown_frames_records_and_fields_are_skipped(tidemark, whole):
    end = big_session.frame(big_session.END, big_session.encode(1))
    records = big_session.record(200, 1, "text")
    records += big_session.record(big_session.THREAD, 1, "main", 9)
    extra = big_session.frame(999, b"later", 7)
    extra += big_session.frame(big_session.RECORDS, b"\0" + records)
    assert summary_of(tidemark, whole[: -len(end)] + extra + end) == summary_of(tidemark, whole)


@pytest.mark.parametrize("source", ["file", "pipe"])
def test_a_session_over_4_gib_opens(tidemark, whole, source):
    """Frames of a later kind fill it, as holes that take no room on the disk."""
    end = big_session.frame(big_session.END, big_session.encode(1))
    filler = big_session.frame(999, bytes(16 << 20))
    path = tidemark.folder / "large"
    with path.open("wb") as file:
        file.write(whole[:-len(end)])
        for _ in range(257):
            file.write(filler[:12])
            file.seek(len(filler) - 12, os.SEEK_CUR)
        file.write(end)
    if source == "file":
        assert tidemark.summary(path) == summary_of(tidemark, whole)
        return
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        assert tidemark.summary("-", stdin=cat.stdout) == summary_of(tidemark, whole)


def test_gzipped_session(tidemark, whole):
    assert summary_of(tidemark, gzip.compress(whole)) == summary_of(tidemark, whole)


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda data: data[:20], "very start"),
        (lambda data: data.replace(b"\r\n", b"\n"), "copied as text"),
        (lambda data: data[:12] + big_session.frame(big_session.SESSION, b"", 3), "newer Tidemark"),
    ],
)
def test_unusable_file_is_explained(tidemark, whole, change, message):
    (tidemark.folder / "input").write_bytes(change(whole))
    assert message in tidemark.run("summary", "input", status=2).stderr
