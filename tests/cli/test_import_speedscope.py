"""speedscope's format, as published and as rbspy and Tidemark write it."""

import gzip
import json

import pytest

from support import speedscope
from support.places import CASES
from support.profiles import PROGRAM, methods_by_name
from support.speedscope import evented, events, sampled

SELF = {"Array#sum": 5, "Cart#total": 4, "<main>": 1}
KINDS = pytest.mark.parametrize("make", [sampled, evented])


def report(tidemark, document, *flags):
    text = document if isinstance(document, str) else json.dumps(document)
    return tidemark.json("report", "-", "--format", "json", *flags, input=text)


def own(thread):
    figures = [(each["name"], each["self_time"]) for each in thread["methods"] if each["self_time"]]
    assert len(figures) == len(dict(figures)), "a method has several rows"
    return dict(figures)


def scaled(factor):
    return pytest.approx({name: value * factor for name, value in SELF.items()})


def test_rbspys_file(tidemark):
    wanted = json.loads((CASES / "files/rbspy-speedscope.expected.json").read_text())
    [thread] = report(tidemark, (CASES / "files/rbspy-speedscope.json").read_text())[
        "thread_profiles"]
    assert (thread["total_time"], thread["pid"]) == (pytest.approx(wanted["total_s"]), 4120)
    assert own(thread) == pytest.approx(wanted["self_s"])
    summary = tidemark.summary(CASES / "files/rbspy-speedscope.json")
    assert "speedscope" in summary["recognised_as"]
    assert (summary["snippet"], summary["warnings"]) == (None, [])


def test_rbspys_durations_for_several_processes_are_not_trusted(tidemark):
    profiles = [sampled("seconds", name=f"rbspy profile - pid {pid}", weights=[0.01] * 8)
                for pid in (7, 8)]
    result = report(tidemark, speedscope.file(*profiles, exporter="rbspy@0.12.1"))
    assert result["time_unit"] == "samples"
    assert [(each["pid"], each["total_time"]) for each in result["thread_profiles"]] == [
        (7, 4), (8, 4)]


@KINDS
@pytest.mark.parametrize("unit, factor, shown_as", [
    ("seconds", 1, "seconds"), ("milliseconds", 1e-3, "seconds"), ("microseconds", 1e-6, "seconds"),
    ("nanoseconds", 1e-9, "seconds"), ("none", 1, "samples"), ("bytes", 1, "bytes"),
])
def test_every_kind_and_unit(tidemark, make, unit, factor, shown_as):
    result = report(tidemark, speedscope.file(make(unit)))
    [thread] = result["thread_profiles"]
    assert (own(thread), result["time_unit"]) == (scaled(factor), shown_as)
    places = {(each["name"], each["file"], each["line"]) for each in thread["methods"]}
    assert {("Cart#total", "cart.rb", 7), ("Array#sum", None, None)} <= places


def test_bytes_are_never_called_samples(tidemark):
    text = json.dumps(speedscope.file(sampled("bytes")))
    assert "Total bytes: 10\n" in tidemark.run("report", "-", input=text).stdout
    exported = tidemark.run("export", "-", "--format", "speedscope", input=text).stdout
    assert report(tidemark, exported)["time_unit"] == "bytes"


@KINDS
def test_ranges(tidemark, make):
    [thread] = report(tidemark, speedscope.file(make()), "--from", 0.004, "--to", 0.007)[
        "thread_profiles"]
    assert own(thread) == pytest.approx({"Cart#total": 0.001, "Array#sum": 0.002})


def test_several_profiles_in_different_units(tidemark):
    result = report(tidemark, speedscope.file(
        sampled("bytes", name="heap"), sampled(name="a"), evented("seconds", name="b")))
    assert {each["thread_name"]: own(each) for each in result["thread_profiles"]} == {
        "a": scaled(1e-3), "b": scaled(1)}
    assert "“heap” is left out" in result["notes"][0]


def test_frames_left_open_last_until_the_end(tidemark):
    profile = evented("none", events=events("O0@100 O3@104"))
    [thread] = report(tidemark, speedscope.file(profile))["thread_profiles"]
    assert own(thread) == {"<main>": 4, "Array#sum": 8}


@pytest.mark.parametrize("first", ["shared", "samples", "weights", "events"])
def test_a_large_file_may_begin_with_any_list(tidemark, first):
    count = 20_000
    if first == "events":
        profile = evented("none", events=[{"at": at, "frame": 0, "type": "OC"[at % 2]}
                                          for at in range(2 * count)])
    else:
        profile = sampled("none", samples=[[0]] * count, weights=[1.0] * count)
    frames = {"frames": [{"name": f"A#m{number}"} for number in range(count)]}
    document = {"shared": frames} if first == "shared" else {}
    document |= {"profiles": [{first: profile.get(first), **profile}], "shared": frames,
                 "$schema": speedscope.SCHEMA}
    data = gzip.compress(json.dumps(document).encode())
    result = tidemark.json("report", "-", "--format", "json", input=data, text=False)
    assert own(result["thread_profiles"][0]) == {"A#m0": count}


@pytest.mark.parametrize("profile", [
    sampled(weights=[1]), sampled(weights=[1, -2, 2, 5]), sampled(samples=[[9]], weights=[1]),
    sampled("furlongs"), sampled(type="other"), evented(events=events("O0@1 O1@2 C0@3")),
    evented(events=events("C0@1")), evented(events=events("O0@5 C0@4")),
])
def test_damage_is_named(tidemark, profile):
    text = json.dumps(speedscope.file(sampled(), profile))
    error = tidemark.run("summary", "-", input=text, status=2).stderr
    assert "Profile 2 of this speedscope file is damaged" in error


def test_broken_json_is_named(tidemark):
    text = json.dumps(speedscope.file(sampled(endValue=float("nan"))))
    assert "JSON is not valid" in tidemark.run("summary", "-", input=text, status=2).stderr


def test_a_cut_file_keeps_its_whole_profiles(tidemark):
    text = json.dumps(speedscope.file(sampled(), sampled()))
    result = report(tidemark, text[:-20])
    assert [own(each) for each in result["thread_profiles"]] == [scaled(1e-3)]
    assert not result["complete"]
    assert "cut short" in tidemark.run("summary", "-", input=text[:150], status=2).stderr


@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_our_own_export_reads_back(tidemark, any_ruby, mode):
    program = tidemark.write(PROGRAM + "Process.wait(fork { Shop.new.wait(0.02) })")
    session = tidemark.record([any_ruby, program], "--mode", mode, "--allocations").session
    tidemark.run("export", session, "--format", "speedscope", "-o", "out.json")

    def figures(file):
        threads = tidemark.json("report", file, "--format", "json")["thread_profiles"]
        return {(thread["pid"], thread["thread_name"], method["name"], method["file"],
                 method["line"], key): method[key]
                for thread in threads for method in thread["methods"]
                for key in ("total_time", "self_time", "self_allocations") if method[key] > 1e-4}

    before, after = figures(session), figures("out.json")
    assert len({key[:2] for key in before}) >= 3
    for one, other in [(before, after), (after, before)]:
        assert all(other.get(key, 1e-4) == pytest.approx(one[key], abs=1e-5) for key in one)
    assert methods_by_name(tidemark, "out.json")["Shop#wait"]["total_time_error"] is None
