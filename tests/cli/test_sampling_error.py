"""Sampled figures state their error, and `compare` confirms no change within it."""

import json
import random
import re

import pytest

from support import speedscope
from support.places import CASES, FIXTURES
from support.profiles import PROGRAM, methods_by_name

ERRORS = [f"{part}_{figure}_error" for figure in ("time", "allocations")
          for part in ("total", "self")]


def save_counts(tidemark, name, counts, frame="{} - a.rb:1"):
    """A sampler's file, by default rbspy's, with these samples in each method."""
    path = tidemark.folder / name
    path.write_text("".join(f"{frame.format('<main>')};{frame.format(method)} {count}\n"
                            for method, count in counts.items() if count))
    return path


def save_sides(tidemark, base, new, **options):
    return [[save_counts(tidemark, f"{side}{number}", run, **options)
             for number, run in enumerate(runs)] for side, runs in [("base", base), ("new", new)]]


def compare(tidemark, base, new, *flags):
    return tidemark.run("compare", "--base", *base, "--new", *new, *flags).stdout


def changes(tidemark, base, new, figure="self"):
    return {method["name"]: method[figure]
            for method in json.loads(compare(tidemark, base, new, "--json"))["methods"]}


def confirmed(found):
    return {name for name, change in found.items() if change["outcome"] in ("better", "worse")}


def draw(generator, means):
    """Counts of independent samples."""
    names = generator.choices(list(means), list(means.values()), k=sum(means.values()))
    return {name: names.count(name) for name in means}


def test_the_error_covers_the_truth_without_being_far_too_wide(tidemark):
    means = {f"A#m{number}": (2, 10, 60)[number % 3] for number in range(300)}
    methods = methods_by_name(tidemark, save_counts(tidemark, "run", draw(random.Random(1), means)))
    misses = [abs(each["self_time"] - means[name]) / each["self_time_error"]
              for name, each in methods.items() if name in means]
    assert sum(miss > 1 for miss in misses) <= 0.05 * len(misses)
    assert sum(miss > 0.5 for miss in misses) >= 0.1 * len(misses)


def test_a_recording_states_its_errors(tidemark, any_ruby):
    command = [any_ruby, tidemark.write(PROGRAM)]
    session = tidemark.record(command, "--allocations", "--interval", 2).session
    methods = methods_by_name(tidemark, session)
    wait, fill = methods["Shop#wait"], methods["Shop#fill"]
    assert 2 * 0.002 < wait["total_time_error"] < wait["total_time"]
    assert fill["total_allocations_error"] == pytest.approx(
        1.96 * (256 * fill["total_allocations"]) ** 0.5, rel=0.05)
    assert methods["(garbage collection)"]["self_time_error"] == 0
    text = tidemark.run("report", session, "--details").stdout
    assert re.search(r"Shop#fill  \[.*; error: ±0\.\d+ total, ±0\.\d+ self; allocation error", text)
    assert re.search(r"^# The sampling error .* ± .* allocations\.$", text, re.M)

    traced = tidemark.record(command, "--allocations", "--mode", "trace").session
    assert {each[key] for each in methods_by_name(tidemark, traced).values()
            for key in ERRORS} == {0}
    assert "error" not in tidemark.run("report", traced, "--details").stdout.replace(
        str(tidemark.folder), "")


@pytest.mark.parametrize("file, method, error", [
    (CASES / "files/rbspy-collapsed.txt", "Price#total", 42.1),
    (CASES / "files/rbspy-speedscope.json", "Stock#load", 0.088),
    (CASES / "files/vernier-4.0-sorts.json", "Kernel#sleep", 47.8),
    (CASES / "files/trailing-semicolon.folded", "b", None),
    (FIXTURES / "jruby/api.json", "Kernel.sleep", 0),
], ids=lambda value: getattr(value, "name", ""))
def test_imported_errors(tidemark, file, method, error):
    found = methods_by_name(tidemark, file)[method]
    assert found["self_time_error"] == (error and pytest.approx(error, rel=0.01))
    assert found["self_allocations_error"] is None
    said = "sampling error is unavailable" in tidemark.run("report", file).stdout
    assert said == (error is None)


def test_merged_samples_have_no_known_error(tidemark):
    for profile in (speedscope.evented(), speedscope.sampled(samples=[[0], [1]], weights=[9, 1])):
        (tidemark.folder / "file").write_text(json.dumps(speedscope.file(profile)))
        assert methods_by_name(tidemark, "file")["<main>"]["self_time_error"] is None


@pytest.mark.parametrize("runs", [3, 5, 20])
@pytest.mark.parametrize("frame", ["{} - a.rb:1", "{}"], ids=["known", "unknown"])
def test_runs_that_agree_confirm_nothing_within_the_error(tidemark, runs, frame):
    sides = save_sides(tidemark, [{"A#same": 12, "A#slower": 100}] * runs,
                       [{"A#same": 24, "A#slower": 200}] * runs, frame=frame)
    found = changes(tidemark, *sides)
    assert (found["A#same"]["outcome"], found["A#slower"]["outcome"]) == ("noise", "worse")
    text = compare(tidemark, *sides)
    if frame == "{}":
        assert found["A#same"]["sampling_error"] is None and "error is unavailable" in text
    else:
        assert 12 < found["A#same"]["sampling_error"] < found["A#slower"]["sampling_error"] < 100
        assert re.search(r"A#slower .* higher +±\d+\n.*A#same .* noise +±\d+\n", text)


def test_among_many_methods_only_the_changed_one_is_confirmed(tidemark):
    generator = random.Random(2)
    means = {f"A#m{number}": 20 for number in range(400)}
    base, new = ([draw(generator, means | {"A#m0": mean}) for _ in range(5)] for mean in (20, 90))
    assert confirmed(changes(tidemark, *save_sides(tidemark, base, new))) == {"A#m0"}


def test_unchanged_allocations_are_not_confirmed_as_changed(tidemark, any_ruby):
    """A false alarm takes nearly six standard deviations here: under one in a million runs."""
    base, new, more = (
        [tidemark.record([any_ruby, CASES / "sampling/allocation_seed.rb", count],
                         "--allocations").session for _ in range(3)]
        for count in (1000, 990, 200_000))
    assert confirmed(changes(tidemark, base, new, "allocations")) == set()
    assert "No method changed by more than its sampling error." in compare(tidemark, base, new)
    changed = confirmed(changes(tidemark, base, more, "allocations"))
    assert changed and not any(re.search(r"#m\d", name) for name in changed)
