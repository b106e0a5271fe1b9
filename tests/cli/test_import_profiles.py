"""Method profiles from JRuby, stackprof and Vernier, and folded stacks."""

import collections
import gzip
import json
import re
import subprocess

import pytest

from support import vernier
from support.places import FIXTURES, rubies

JRUBY = FIXTURES / "jruby"
STACKPROF = """
require "json"
def leaf = Array.new(2000) { |i| "s#{i}" }
def branch = 40.times { leaf }
mode, raw = ARGV[0].to_sym, ARGV[1] == "true"
profile = StackProf.run(mode:, raw:, interval: mode == :object ? 2000 : 1000) do
  branch until Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) > 0.3
end
File.write("profile.json", JSON.generate(profile))
File.binwrite("profile.dump", Marshal.dump(profile))
"""


def threads(tidemark, data):
    output = tidemark.run("report", "-", "--format", "json", input=data, text=False).stdout
    return json.loads(output)["thread_profiles"]


def own_shares(thread):
    """Self time by name, in whichever unit the profile has."""
    shares = collections.Counter()
    for method in thread["methods"]:
        shares[method["name"]] += method["self_time"]
    return +shares


def pairs(thread):
    names = {method["id"]: method["name"] for method in thread["methods"]}
    return sorted(
        (method["name"], names[edge["id"]] if edge is not method else "", edge["total_calls"],
         round(edge["total_time"], 6), round(max(edge["self_time"], 0), 6))
        for method in thread["methods"] if method["name"] != "(top)"
        for edge in [method, *method["children"]]
    )


@pytest.mark.parametrize("name", ["single", "threads", "recursion", "operators", "api"])
def test_jruby_keeps_every_method_and_edge(tidemark, name):
    data = (JRUBY / f"{name}.json").read_bytes()
    original = json.loads(data)
    wanted = {thread["thread_name"]: pairs(thread)
              for thread in original.get("thread_profiles", [original])}
    assert {thread["thread_name"]: pairs(thread) for thread in threads(tidemark, data)} == wanted


def test_jruby_invalid_names_are_mended(tidemark):
    [odd] = threads(tidemark, (JRUBY / "odd_names.json").read_bytes())
    assert odd["thread_name"] == 'main "A" <i>'
    assert {'Odd#test "quoted" name', "Odd#back\\slash", "Odd#größe"} <= set(own_shares(odd))
    [control] = threads(tidemark, (JRUBY / "control_chars.json").read_bytes())
    names = {method["name"] for method in control["methods"]}
    assert {"Odd#new\nline", "Odd#esc\x1b", "Odd#hash#{x}"} <= names


@pytest.mark.parametrize("name", ["api", "odd_names"])
@pytest.mark.parametrize("wrap", [
    gzip.compress,
    lambda data: data.replace(b"\n", b"\r\n").decode().encode("utf-16"),
    lambda data: b"Profiling enabled; ^C shutdown will now dump profile info\n{}\n" + data + b"bye",
    lambda data: re.sub(rb'(_time":)([-.0-9]+)', rb'\1"\2"', data),
], ids=["gzip", "windows", "standard-error", "numbers-as-text"])
def test_jruby_however_saved(tidemark, name, wrap):
    data = (JRUBY / f"{name}.json").read_bytes()
    assert threads(tidemark, wrap(data)) == threads(tidemark, data)


def test_jruby_cut_short_keeps_whole_methods(tidemark):
    data = (JRUBY / "single.json").read_bytes()
    cut = data[:len(data) // 2]
    [thread] = threads(tidemark, cut)
    assert len(thread["methods"]) >= cut.count(b"]},\n") > 10
    assert not tidemark.summary("-", input=cut.decode())["complete"]


def test_jruby_counts_that_wrapped(tidemark):
    data = (JRUBY / "api.json").read_bytes().replace(b'"total_calls":2,', b'"total_calls":-2,')
    [thread] = threads(tidemark, data)
    assert max(method["total_calls"] for method in thread["methods"]) == 2**32 - 2


@pytest.fixture(scope="module")
def stackprof_ruby():
    for ruby in rubies():
        if subprocess.run([ruby, "-rstackprof", "-e", ""], capture_output=True).returncode == 0:
            return ruby
    pytest.skip("no Ruby has stackprof")


@pytest.mark.parametrize(
    "mode, raw", [("wall", "true"), ("cpu", "true"), ("object", "true"), ("cpu", "false")]
)
def test_real_stackprof(tidemark, stackprof_ruby, mode, raw):
    subprocess.run([stackprof_ruby, "-rstackprof", "-e", STACKPROF, mode, raw], cwd=tidemark.folder,
                   check=True)
    data = (tidemark.folder / "profile.json").read_bytes()
    profile = json.loads(data)
    wanted = collections.Counter()
    for frame in profile["frames"].values():
        wanted[frame["name"]] += frame["samples"]

    [thread] = threads(tidemark, data)
    assert [thread] == threads(tidemark, (tidemark.folder / "profile.dump").read_bytes())
    assert all(method["total_calls"] is None for method in thread["methods"])
    if mode == "wall":
        assert thread["total_time"] == pytest.approx(sum(profile["raw_timestamp_deltas"]) / 1e6)
        assert set(own_shares(thread)) == set(+wanted)
    else:
        assert own_shares(thread) == +wanted


@pytest.mark.parametrize("layout", vernier.LAYOUTS)
def test_vernier(tidemark, layout):
    data = gzip.compress(json.dumps(vernier.profile(layout)).encode())
    found = {thread["thread_name"]: thread for thread in threads(tidemark, data)}
    assert own_shares(found["main"]) == {"Array#sum": 5, "Cart#total": 2}
    assert own_shares(found["worker"]) == {"<main>": 3}
    places = {(each["name"], each["file"], each["line"]) for each in found["main"]["methods"]}
    assert {("Cart#total", "app.rb", 7), ("Array#sum", None, None)} <= places

    summary = tidemark.summary("-", input=data, text=False)
    gc = summary["gc"]
    assert summary["processes"][0]["pid"] == 4242
    assert (gc["count"], gc["major_count"], gc["cpu_ms"]) == (3, None, None)
    totals = [gc[figure]["total"] for figure in ("pause_ms", "mark_ms", "sweep_ms")]
    assert totals == pytest.approx([5 + 4.5 + 5, 3 + 3 + 4, 2 + 1.5 + 1], abs=1e-4)


def test_vernier_after_other_lines(tidemark):
    data = json.dumps(vernier.profile("per-thread")).encode()
    assert threads(tidemark, b"My profile:\n```\n" + data + b"\n```\n") == threads(tidemark, data)


def test_vernier_retained_memory_is_not_taken_for_time(tidemark):
    profile = vernier.profile("per-thread")
    profile["threads"][0]["samples"]["weightType"] = "bytes"
    result = tidemark.run("summary", "-", input=json.dumps(profile), status=2)
    assert "retained memory" in result.stderr


def test_vernier_stacks_in_a_loop_are_refused(tidemark):
    profile = vernier.profile("per-thread")
    profile["threads"][0]["stackTable"]["prefix"] = [2, 0, 1]
    assert "damaged" in tidemark.run("summary", "-", input=json.dumps(profile), status=2).stderr


FOLDED = "<main>;block in A#b;C:\\new\\node 30\n<main>;block in A#b 12\n<main> 1\n<main>;A#b 2\n"


@pytest.mark.parametrize("data", [
    FOLDED.encode(),
    FOLDED.replace("\n", " \r\n\r\n").encode("utf-16"),
    gzip.compress(b"# a comment\n" + FOLDED.rstrip().encode()),
    FOLDED.replace("<main> 1", "<main> 0.25\nnot a stack\n<main>\t0.75").encode(),
])
def test_folded(tidemark, data):
    [thread] = threads(tidemark, data)
    assert own_shares(thread) == {"C:\\new\\node": 30, "block in A#b": 12, "<main>": 1, "A#b": 2}


def test_folded_stack_longer_than_the_first_read(tidemark):
    data = ";".join(f"Deep#step{number % 7}" for number in range(30_000)).encode() + b";end 4\n"
    [thread] = threads(tidemark, data)
    assert own_shares(thread) == {"end": 4}
