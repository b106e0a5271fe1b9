import gzip
import json

import pytest

from bench import big_session
from support.places import FIXTURES
from support.recorded import methods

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


def test_gzipped_session(tidemark, whole):
    assert summary_of(tidemark, gzip.compress(whole)) == summary_of(tidemark, whole)


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda data: data[:20], "very start"),
        (lambda data: data.replace(b"\r\n", b"\n"), "copied as text"),
        (lambda data: data[:12] + big_session.frame(big_session.SESSION, b"", 2), "newer Tidemark"),
    ],
)
def test_unusable_file_is_explained(tidemark, whole, change, message):
    (tidemark.folder / "input").write_bytes(change(whole))
    assert message in tidemark.run("summary", "input", status=2).stderr
