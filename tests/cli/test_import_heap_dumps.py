"""Files from ObjectSpace.dump_all open, whole or not, singly or together."""

import gzip
import json
import subprocess

import pytest

from support.places import CASES, EXAMPLE

CASE = CASES / "memory/heap-dump.jsonl"
EXPECTED = json.loads((CASES / "memory/heap-dump.expected.json").read_text())

# Prints what JSON.parse finds in each dump.
PROGRAM = r"""
require "json"
require "objspace"
module Audit
  Entry = Struct.new(:text)
  RECENT = []
end
def dump(name, **options) = File.open(name, "w") { ObjectSpace.dump_all(output: _1, **options) }
dump("untraced.json")
ObjectSpace.trace_object_allocations_start
GC.start
since = GC.count
300.times { Audit::RECENT << Audit::Entry.new("x" * 5000) }
dump("full.json", full: true)
dump("since.json", since:)
ObjectSpace.trace_object_allocations_stop
truth = %w[untraced.json full.json since.json].to_h do |name|
  objects = File.foreach(name).map { JSON.parse(_1) }
  objects.reject! { %w[ROOT SHAPE NONE ZOMBIE].include?(_1["type"]) }
  strings = objects.select { _1["type"] == "STRING" && _1["line"] == 13 && _1["file"] == $0 }
  sums = [objects, strings].map { |some| {objects: some.size, bytes: some.sum { _1["memsize"] }} }
  [name, sums]
end
puts JSON.generate(truth)
"""
ODD_NAMES = r"""
require "objspace"
ObjectSpace.trace_object_allocations_start
eval('define_method("é\"") { $kept = "x" * 9_000_000 }', nil, "a\"b\\\n\xff.rb")
send("é\"")
puts "Dumping"
$stdout.flush
ObjectSpace.dump_all(output: :stdout)
"""


def sizes(summary):
    return [{key: dump[key] for key in ("objects", "bytes")} for dump in summary["heap_dumps"]]


def made_dump(generation, strings, base_class="0x10"):
    lines = [
        {"type": "ROOT", "root": "vm", "references": ["0x20"]},
        {"address": base_class, "type": "CLASS", "class": base_class, "name": "BasicObject"},
        {"address": "0x20", "type": "ARRAY", "class": "0x8", "memsize": 40,
         "references": [hex(0x1000 + 40 * i) for i in range(strings)]},
        *({"address": hex(0x1000 + 40 * i), "type": "STRING", "class": "0x8", "file": "a.rb",
           "line": 3, "generation": generation, "memsize": 1000} for i in range(strings)),
    ]
    return "".join(json.dumps(line, separators=(", ", ":")) + "\n" for line in lines)


def test_the_case(tidemark):
    assert sizes(tidemark.summary(CASE)) == [{key: EXPECTED[key] for key in ("objects", "bytes")}]
    site = tidemark.json("memory", CASE, "--json")["sites"][0]
    assert EXPECTED["top_site"] == {
        "at": "{file}:{line}".format(**site), "objects": site["objects"], "bytes": site["bytes"]}


def test_real_dumps_agree_with_json_parse(tidemark, ruby):
    command = [ruby, "--disable-gems", tidemark.write(PROGRAM)]
    truth = json.loads(subprocess.check_output(command, cwd=tidemark.folder))
    for name, (whole, strings) in truth.items():
        summary = tidemark.summary(name)
        assert sizes(summary) == [whole] and summary["complete"]
        assert len(summary["warnings"]) == 1 + (name == "since.json")
        if name != "untraced.json":
            site = tidemark.json("memory", name, "--json")["sites"][0]
            assert (site["class"], site["line"]) == ("String", 13)
            assert {key: site[key] for key in strings} == strings


def test_names_that_ruby_does_not_escape(tidemark, ruby):
    dump = subprocess.check_output([ruby, "--disable-gems", tidemark.write(ODD_NAMES)])
    report = tidemark.json("memory", "-", "--json", input=dump, text=False)
    assert report["sites"][0]["file"] == 'a"b\\\n\ufffd.rb'
    assert report["warnings"] == ["Lines that are no part of a heap dump: 1."]


@pytest.mark.parametrize("rewrite", [
    lambda text: gzip.compress(text.encode()),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: "".join(reversed(text.splitlines(True))).encode(),
    lambda text: "\n".join(json.dumps(json.loads(line), indent=2, sort_keys=True)
                           for line in text.splitlines()).encode(),
], ids=["gzip", "windows", "reversed", "jq"])
def test_other_forms(tidemark, rewrite):
    summary = tidemark.summary("-", input=rewrite(CASE.read_text()), text=False)
    assert sizes(summary) == sizes(tidemark.summary(CASE)) and len(summary["warnings"]) == 1


def test_cut_short(tidemark):
    data = CASE.read_bytes()
    summary = tidemark.summary("-", input=data[:30000], text=False)
    assert not summary["complete"]
    assert sizes(summary)[0]["objects"] == data[:30000].count(b"}}\n")
    packed = gzip.compress(data)
    summary = tidemark.summary("-", input=packed[:len(packed) // 2], text=False)
    assert not summary["complete"] and 0 < sizes(summary)[0]["objects"] < EXPECTED["objects"]
    assert "first whole object" in tidemark.run("summary", "-", input=data[:99].decode(),
                                                status=2).stderr


def test_dumps_are_ordered_by_their_generations(tidemark):
    (tidemark.folder / "early").write_text(made_dump(5, 10))
    (tidemark.folder / "late").write_text(made_dump(9, 70))
    (tidemark.folder / "other").write_text(made_dump(2, 90, base_class="0x18"))
    for names in (["early", "late"], ["late", "early"]):
        site = tidemark.json("memory", *names, "--json")["sites"][0]
        assert (site["growth_objects"], site["growth_bytes"]) == (60, 60000)
    report = tidemark.json("memory", "late", "other", "--json")
    assert report["sites"][0]["growth_objects"] == 20
    assert "different processes" in report["warnings"][0]
    joined = tidemark.summary("-", input=made_dump(9, 70) + made_dump(5, 10))
    assert [size["objects"] for size in sizes(joined)] == [12, 72]


@pytest.mark.parametrize("other", [EXAMPLE, CASES / "memory/gc-stat-series.log"])
def test_kinds_do_not_mix(tidemark, other):
    for files in ([CASE, other], [other, CASE]):
        assert "only heap dumps, or only logs" in tidemark.run("memory", *files, status=2).stderr


def test_limits(tidemark):
    with open(tidemark.folder / "huge", "wb") as file:
        file.write(CASE.read_bytes())
        file.truncate(33 << 30)
    assert "limit of 32 GiB" in tidemark.run("summary", "huge", status=2, timeout=20).stderr
    (tidemark.folder / "huge").unlink()
    many = tidemark.run("summary", "-", input=made_dump(1, 1) * 101, status=2)
    assert "limit of 100 heap dumps" in many.stderr
    bomb = gzip.compress(made_dump(1, 1).encode() + b" " * 20_000_000)
    assert b"500 times" in tidemark.run("summary", "-", input=bomb, text=False, status=2).stderr


@pytest.mark.parametrize("file", [CASE, CASES / "memory/gc-stat-series.log"], ids=["dump", "log"])
@pytest.mark.parametrize("command, status", [
    ("summary", 0), ("stats", 0), ("findings", 0), ("requests", 0), ("report", 2),
    ("chart -o chart.svg", 2), ("export --format raw-json -o -", 2),
])
def test_other_commands_point_to_memory(tidemark, file, command, status):
    result = tidemark.run(*command.split(), file, status=status)
    assert "“tidemark-cli memory”" in " ".join((result.stdout + result.stderr).split())
