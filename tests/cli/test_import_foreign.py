"""What Tidemark cannot read is named only when that is sure, and is not taken for GC data."""

import json

import pytest

from support.places import CASES, EXAMPLE, FIXTURES, SOURCE

UNKNOWN = "not recognised"
SOURCE_CODE = "Ruby source"
STAT = {"count": 90, "major_gc_count": 18, "heap_live_slots": 910007}


def refusal(tidemark, data):
    data = data.encode() if isinstance(data, str) else data
    error = tidemark.run("summary", "-", input=data, text=False, status=2).stderr.decode()
    assert "GC::Profiler.enable" not in error
    return error


@pytest.mark.parametrize("data, message", [
    ('[{"name": "a", "ph": "X", "ts": 1, "pid": 1, "args": {"gc": null}}', "Chrome trace"),
    ('{"nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}}], "samples": []}',
     ".cpuprofile"),
    ("version: 1\ncreator: rbspy\nevents: Samples\n\nfl=a.rb\nfn=a\n1 2\n", "Callgrind"),
    ('{"address":"0x7f28", "type":"wallet", "balance":40}\n', UNKNOWN),
    (b"rbspy02\n{}\n", "rbspy report"),
    (b"\xff\xd8\xff\xe0\0\x10JFIF" + b"[" * 1000, "image"),
    ('{"profile": null, "records": [], "drawing": null, "gcc": []}', UNKNOWN),
    ('{"profiles": [{"name": "Ann", "type": "admin"}], "shared": true}', UNKNOWN),
    ('{"frames": 24, "total_samples": 48000}', UNKNOWN),
    ('{"rows": [\n  null,\n  []\n]}', UNKNOWN),
    (b"\x04\x08{\x07:\x06a0:\x06b[\x00", UNKNOWN),
    ("The method that it invokes.\nWatch major_gc_count and GC_TIME in the logs.\nnil\n", UNKNOWN),
    ("Total time (ms): 20\nHere are my profile results: good\n", UNKNOWN),
    ("x = 1; y = 2\nz = 3; w = 4\n", UNKNOWN),
    ('1.2.3.4 [04/Mar/2026:10:00:00 +0000] "Mozilla (X11;Linux)" 200\n' * 3, UNKNOWN),
    ('threads = report["thread_profiles"]\nfor each in {1, 2}: pass\n', UNKNOWN),
    ('require "json"\nputs GC::Profiler.raw_data.sum { _1[:GC_TIME] }\n', SOURCE_CODE),
    ("# A fake.\ndef record(time)\n  {GC_TIME: time, GC_INVOKE_TIME: now}\nend\n", SOURCE_CODE),
    ("class Stats\n  def gc\n    nil\n  end\n  LIMITS = {major_gc_count: 3}\nend\n", SOURCE_CODE),
    ("class Stats:\n    def gc(self):\n        return []\n", UNKNOWN),
], ids=lambda value: str(value)[:24])
def test_unreadable_input(tidemark, data, message):
    assert message in refusal(tidemark, data)


@pytest.mark.parametrize("command, format, message", [
    ("export", "chrome", "Chrome trace"), ("export", "pprof", "pprof profile"),
    ("export", "callgrind", "Callgrind"), ("chart", "png", "image"), ("chart", "svg", "image"),
    ("chart", "pdf", "PDF"), ("report", "flat", "printed report"),
    ("report", "html", "printed report"),
])
def test_our_own_output(tidemark, command, format, message):
    data = tidemark.run(command, EXAMPLE, "--format", format, "-o", "-", text=False).stdout
    assert message in refusal(tidemark, data)


def test_source_files_are_never_taken_for_data(tidemark):
    paths = [*CASES.glob("[fms]*/*.rb"), *FIXTURES.glob("findings/*.rb"),
             *SOURCE.glob("app/import/gc/[cr]*.c"), SOURCE / "LICENSE"]
    assert len(paths) > 20
    for path in paths:
        error = refusal(tidemark, path.read_bytes())
        assert UNKNOWN in error or (SOURCE_CODE in error and path.suffix == ".rb"), path


@pytest.mark.parametrize("text", [
    (json.dumps({"memory": STAT, "message": "worker memory"}) + "\n") * 3,
    "count,major_gc_count,heap_live_slots\n90,18,910007\n",
    "at=info major_gc_count=18 count=90\n",
])
def test_a_gc_stat_series_is_called_that(tidemark, text):
    assert "GC.stat’s running totals" in tidemark.summary("-", input=text)["warnings"][0]


@pytest.mark.parametrize("text", ["", "[]", "null"])
def test_advice_on_an_empty_value_does_not_presume(tidemark, text):
    assert ". If " in tidemark.summary("-", input=text)["warnings"][0]
