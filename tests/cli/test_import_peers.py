"""Files as Vernier, stackprof and rbspy really write them."""

import copy
import json
import math

import pytest

from support.places import CASES
from support.profiles import methods_by_name

FILES = CASES / "files"


def load(name):
    return json.loads((FILES / f"{name}.json").read_text())


def save(tidemark, document):
    path = tidemark.folder / "profile"
    path.write_text(document if isinstance(document, str) else json.dumps(document))
    return path


def verdict(tidemark, file, *flags):
    return tidemark.json("findings", file, "--json", *flags)["verdict"]


def markers(profile):
    """The first thread's, as (name, start, end)."""
    thread = profile["threads"][0]
    table = thread["markers"]
    names = [thread["stringArray"][index] for index in table["name"]]
    return list(zip(names, table["startTime"], table["endTime"]))


def pauses_of_gcs(profile):
    """The lengths of the pauses that end after a start, and begin before that GC's sweep ends."""
    found = markers(profile)
    starts, ends = ([time for name, time, _ in found if name == wanted]
                    for wanted in ("GC start", "GC end sweeping"))
    return [end - start for name, start, end in found if name == "GC pause"
            and any(first < end and start <= last for first, last in zip(starts, ends))]


@pytest.mark.parametrize("name", ["vernier-linux", "vernier-microsecond"])
def test_vernier_gives_every_gc(tidemark, name):
    wanted = load(f"{name}.expected")
    summary = tidemark.summary(FILES / f"{name}.json")
    assert (summary["gc"]["count"], summary["complete"]) == (wanted["count"], True)
    # The expected total has the 0.2 ms of empty pauses between GCs too.
    assert summary["gc"]["pause_ms"]["total"] == pytest.approx(wanted["pause_total_ms"], abs=0.21)
    assert summary["gc"]["pause_ms"]["total"] == pytest.approx(
        sum(pauses_of_gcs(load(name))), abs=0.005)


@pytest.mark.parametrize("tick", [0.001, 0.1, 1])
@pytest.mark.parametrize("threads", [1, 3])
def test_vernier_on_a_coarse_clock_and_with_copied_markers(tidemark, tick, threads):
    profile = load("vernier-linux")
    table = profile["threads"][0]["markers"]
    for column in ("startTime", "endTime"):
        table[column] = [time and math.floor(time / tick) * tick for time in table[column]]
    profile["threads"] *= threads
    gc = tidemark.summary(save(tidemark, profile))["gc"]
    assert gc["count"] == 96
    assert gc["pause_ms"]["total"] == pytest.approx(491.2, abs=0.1 + 30 * tick)


def test_verniers_empty_pauses_are_no_stalls(tidemark):
    file = FILES / "vernier-3.4-spikes-gc.json"
    pauses = pauses_of_gcs(load(file.stem))
    figures = tidemark.json("stats", file, "--json")["statistics"]["all"]
    assert figures["count"] == 31
    assert figures["stall_ms"]["total"] == pytest.approx(sum(pauses), abs=0.002)
    # Each GC's first stall is written as two pauses.
    assert figures["stall_count"] == sum(length > 0.0025 for length in pauses) - 31
    assert "omit the time that GC took" in tidemark.run("report", file).stdout


def test_verniers_merged_samples_last_until_the_next(tidemark):
    file = FILES / "vernier-4.0-sorts.json"

    def total(*flags):
        return methods_by_name(tidemark, file, *flags)["(top)"]["total_time"]

    assert total("--from", 0.02, "--to", 0.03) == pytest.approx(20, abs=1)
    for cut in (0.005, 0.1, 0.2777):
        assert total("--to", cut) + total("--from", cut) == total() == 547
    exported = tidemark.json("export", file, "--format", "firefox", "--from", 0.02, "--to", 0.03)
    assert exported["threads"][0]["samples"]["weight"] == [total("--from", 0.02, "--to", 0.03)]


def test_verniers_last_sample_lasts_until_the_end(tidemark):
    """The program ends by sleeping for 0.3 s, sampled every 0.5 ms or less often."""
    profile = load("vernier-linux")
    last = profile["threads"][0]["samples"]["weight"][-1]
    methods = methods_by_name(tidemark, FILES / "vernier-linux.json", "--from", 1.5, "--to", 1.6)
    assert methods["(top)"]["total_time"] == pytest.approx(last / 3, rel=0.05)


def test_vernier_without_a_gc_means_that_none_ran(tidemark):
    profile = load("vernier-4.0-sorts")
    idle = copy.deepcopy(profile)
    thread = idle["threads"][0]
    thread["stringArray"].append("GC pause")
    empty = {"name": len(thread["stringArray"]) - 1, "startTime": 489900.0, "endTime": 489900.001,
             "data": {"state": "none"}}
    for column, value in empty.items():
        thread["markers"][column].append(value)
    for document in (profile, idle):
        summary = tidemark.summary(save(tidemark, document))
        assert (summary["has_gc_data"], summary["gc"]["count"]) == (True, 0)
        assert verdict(tidemark, save(tidemark, document))["answer"] == "not-gc"

    result = tidemark.json("compare", "--json", "--base", FILES / "vernier-linux.json",
                           "--new", FILES / "vernier-4.0-sorts.json")
    changes = {row["metric"]: row["change"] for row in result["metrics"]}
    assert (changes["gc_count"], changes["gc_time"], result["warnings"]) == (-1, -1, [])

    profile["threads"][0]["markers"] = {}
    assert not tidemark.summary(save(tidemark, profile))["has_gc_data"]


@pytest.mark.parametrize("raw", [True, False])
def test_stackprof_gives_a_verdict(tidemark, raw):
    profile, wanted = load("stackprof-gc-heavy"), load("stackprof-gc-heavy.expected")
    kept = {key: value for key, value in profile.items() if raw or not key.startswith("raw")}
    result = verdict(tidemark, save(tidemark, kept))
    assert result["answer"] == wanted["verdict"]
    assert f"{wanted['gc_share']:.1%} of the {wanted['samples']} samples" in result["text"]


@pytest.mark.parametrize("changes, answer", [
    ({"gc_samples": 120}, "partly-gc"), ({"gc_samples": 20}, "not-gc"),
    ({"gc_samples": 80}, "unknown"), ({"gc_samples": 0}, "unknown"),
    ({"samples": 5, "gc_samples": 4}, "unknown"), ({"mode": "object"}, "unknown"),
])
def test_stackprofs_verdict_needs_evidence(tidemark, changes, answer):
    file = save(tidemark, load("stackprof-gc-heavy") | changes)
    assert verdict(tidemark, file)["answer"] == answer


def test_stackprofs_verdict_follows_the_range(tidemark):
    """The file begins with 2 samples in methods and 27 in GC."""
    text = verdict(tidemark, FILES / "stackprof-gc-heavy.json", "--to", 0.0745)["text"]
    assert "93.1% of the 29 samples" in text


@pytest.mark.parametrize("respell", [
    lambda text: text,
    lambda text: text.replace(".rb:", ".rb line ").replace("sync:", "sync line "),
    lambda text: text.replace("(unknown)", "(unknown):0").replace("/srv/", "/my - srv/"),
], ids=["current", "old", "odd-paths"])
def test_rbspys_frames_give_one_row_a_method(tidemark, respell):
    wanted = load("rbspy-collapsed.expected")
    file = save(tidemark, respell((FILES / "rbspy-collapsed.txt").read_text()))
    [thread] = tidemark.json("report", file, "--format", "json")["thread_profiles"]
    assert thread["total_time"] == wanted["total_samples"]
    assert len(thread["methods"]) == 7
    hottest = max(thread["methods"], key=lambda method: method["self_time"])
    name, own, path = wanted["hottest_self"].values()
    assert (hottest["name"], hottest["self_time"], hottest["file"], hottest["line"]) == (
        name, own, respell(path), 21)
    for flags, own in [(["--hide-gem", "sequel"], 210), (["--hide-method", "Kernel#sleep"], 70),
                       (["--hide-libraries"], 280)]:
        assert methods_by_name(tidemark, file, *flags)["Stock#load"]["self_time"] == own


@pytest.mark.parametrize("text, wanted", [
    ((FILES / "trailing-semicolon.folded").read_text(), {"b": 3, "c": 1, "d": 1}),
    ("a;b; 3\na;c; 1\n", {"b": 3, "c": 1}),
    ("<main> - a.rb:1 3\n<main> - a.rb:2 4\n", {"<main>": 7}),
    ("<main> - a.rb:1;block in - - a.rb:4; 2\n", {"block in -": 2}),
    ("a;Stats#gc_time 3\na;this - that 1\n", {"Stats#gc_time": 3, "this - that": 1}),
    ("a; b 3\na; c 1\n", {"b": 3, "c": 1}),
])
def test_folded_spellings(tidemark, text, wanted):
    file = save(tidemark, text)
    methods = methods_by_name(tidemark, file)
    assert {name: each["self_time"] for name, each in methods.items()
            if each["self_time"]} == wanted
    assert tidemark.summary(file)["warnings"] == []


def test_our_own_json_report_keeps_its_unit(tidemark):
    text = tidemark.run("report", FILES / "rbspy-collapsed.txt", "--format", "json").stdout
    assert "Total samples: 700\n" in tidemark.run("report", save(tidemark, text)).stdout
