"""Input that is unusable, or past a limit, gets a message that names the cause."""

import gzip
import json
import random

import pytest

RECORD = {"GC_TIME": 0.002, "GC_INVOKE_TIME": 0.1234567, "HEAP_USE_SIZE": 4000}


def refusal(tidemark, data):
    return tidemark.run("summary", "-", input=data, text=False, status=2).stderr.decode()


@pytest.mark.parametrize("make, message", [
    (lambda: b"\n\n" + b"[" * 100_000, "Line 3: The data passes the nesting limit of 512"),
    (lambda: b'{"a":' * 100_000, "nesting limit"),
    (lambda: b"[\n" * 100_000, "nesting limit"),
    (lambda: b'{"frames":{},"missed_samples":' + b"[" * 100_000, "Offset 542: "),
    (lambda: b"\x04\x08" + b"[\x06" * 100_000, "nesting limit"),
    (lambda: b"\x04\x08" + b"I" * 100_000, "nesting limit"),
    (lambda: b"first\n" + b"a" * (17 << 20), "Line 2: The text passes the line length limit"),
    (lambda: b"a;b 1\n" + b"a" * (17 << 20), "Line 2: The text passes the line length limit"),
    (lambda: b'\x04\x08"\x04\xff\xff\xff\x3f', "limit of 16 MiB"),
    (lambda: gzip.compress(b"nothing here, " * 75_000) * 300, "decompressed size limit"),
    (lambda: gzip.compress(gzip.compress(b"\n" * 2**20) * 5000), "decompressed size limit"),
    (lambda: b"".join(b"- GC_FLAGS: &%d\n  GC_TIME: 1\n" % n for n in range(100_002)),
     "YAML anchors"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_limit(tidemark, make, message):
    assert message in refusal(tidemark, make())


def test_size_limit(tidemark):
    with (tidemark.folder / "huge").open("wb") as file:
        file.truncate(5 << 30)
    assert "size limit of 4 GiB" in tidemark.run("summary", "huge", status=2).stderr


def test_aliases_are_never_expanded(tidemark):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 40)]
    text = "\n".join([f"l0: &l0 [{json.dumps(RECORD)}]", *levels])
    assert tidemark.summary("-", input=text)["gc"]["count"] == 1


@pytest.mark.parametrize("data, message", [
    (b"Dear diary,\nnothing happened.\n", "not recognised"),
    (b'{"users": [{"name": "a", "email": null}, {"name": "b"}]}', "not recognised"),
    (b'{\n  "name": "a",\n  "email": null\n}', "not recognised"),
    (b"---\nproduction:\n  adapter: sqlite3\n", "not recognised"),
    (random.Random(1).randbytes(50_000), "not recognised"),
    (b'\n[{"GC_FLAGS":{"major_by":null},"GC_TIME":0.00', "Line 2: The data is cut short"),
    (b'[{"GC_TIME":"fast","GC_INVOKE_TIME":1}]', "Line 1: The record has an unreadable value"),
    (b"\x04\x08[\x07i\x06?", "Offset 7: The Marshal data is damaged"),
    (b"\x04\x08[\x04\xff\xff\xff\x3f", "cut short"),
    (b"\x04\x08[\x06@\x0a", "damaged"),
    (b'{"frames":{"1":{"total_samples":1}} oops', "The JSON is not valid"),
    (b"\x1f\x8b\x08 not gzip at all", "cut short"),
    (b'{"GC_TIME": [0.1, 0.2], "GC_INVOKE_TIME": [1, 2]}', "one list for each key"),
    (b'{"GC_TIME":{"0":0.1,"1":0.2},"GC_INVOKE_TIME":{"0":1,"1":2}}', "one list for each key"),
    (b"PK\x03\x04 a spreadsheet", "ZIP"),
    (b"\nmain profile results:\nTotal time: 0.89\n", "--profile.json"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_unusable_input(tidemark, data, message):
    assert message in refusal(tidemark, data)


def test_files_that_cannot_be_read(tidemark):
    assert "No such file" in tidemark.run("summary", "absent.json", status=2).stderr
    assert "Is a directory" in tidemark.run("summary", ".", status=2).stderr


@pytest.mark.parametrize("data, reason", [
    (b"", "empty"),
    (b'""\n', "empty"),
    (b"[]", "no GC ran"),
    (b"--- []\n", "no GC ran"),
    (b'{"pid":1,"records":[]}', "no GC ran"),
    (b"\x04\x08[\x00", "no GC ran"),
    (b"nil\n", "disabled"),
    (b"--- \n...\n", "disabled"),
    (b"\x04\x080", "disabled"),
    (b'{\n  "pid": 1,\n  "raw_data": null\n}', "disabled"),
    (b"irb(main):001> GC::Profiler.raw_data\n=> nil\n", "disabled"),
    (b"GC_TIME,GC_INVOKE_TIME\n", "no record"),
    (b"GC 3 invokes.\nIndex  Invoke Time(sec)  Use Size(byte)  GC Time(ms)\n", "no record"),
    (b"{count: 3, major_gc_count: 1}", "GC.stat"),
    (b"Profile\n=======\nCollections: 3\nTotal time (ms): 20\n", "TruffleRuby"),
])
def test_no_records_gets_a_reason_and_a_snippet(tidemark, data, reason):
    summary = tidemark.summary("-", input=data, text=False)
    assert summary["gc"]["count"] == 0
    assert reason in summary["warnings"][0]
    assert "GC::Profiler.enable" in summary["snippet"]


@pytest.mark.parametrize("value", ['"fast"', "-1", "1e999", "null", "12ms"])
def test_a_record_with_a_bad_time_is_skipped_and_named(tidemark, value):
    text = f'{json.dumps(RECORD)}\n{{"GC_TIME":{value},"GC_INVOKE_TIME":0.5}}\n'
    summary = tidemark.summary("-", input=text)
    assert (summary["gc"]["count"], summary["complete"]) == (1, False)
    assert "(line 2)" in summary["warnings"][0]


def test_a_cut_gzip_keeps_its_beginning(tidemark):
    records = [{**RECORD, "GC_INVOKE_TIME": number * 0.7654321} for number in range(2000)]
    data = gzip.compress("\n".join(map(json.dumps, records)).encode())
    summary = tidemark.summary("-", input=data[:len(data) // 2], text=False)
    assert 800 < summary["gc"]["count"] < 1100 and not summary["complete"]


@pytest.mark.parametrize("rest, complete", [(b"\0" * 512, True), (b"\n", True), (b"more", False)])
def test_what_follows_a_gzip_stream(tidemark, rest, complete):
    data = gzip.compress(json.dumps([RECORD]).encode()) + rest
    summary = tidemark.summary("-", input=data, text=False)
    assert (summary["gc"]["count"], summary["complete"]) == (1, complete)
