"""Focus and folding, against the same done here to the unshaped stacks."""

import json
from collections import Counter

import pytest

from support.places import FIXTURES, rubies
from support.profiles import methods_by_name
from support.tidemark import Tidemark

GEM = """
module Deep
  def self.through(&block) = inner(2, &block)
  def self.inner(n, &block) = n.zero? ? block.call : inner(n - 1, &block)
  def self.rest = nap
  def self.nap = sleep(0.02)
  class_eval "def self.made = rest; sleep 0.01"
end
"""
PROGRAM = """
require_relative "gems/deep-1.0/lib/deep"
class Shop
  def down(n) = (leaf; Deep.through { down(n - 1) } if n > 0)
  def leaf = (Deep.made; Array.new(3000) { Object.new })
  def tidy = Deep.through { GC.start }
  def run = (down(2); leaf; tidy)
end
worker = Thread.new { Thread.current.name = "worker"; Shop.new.down(1) }
Shop.new.run
worker.join
"""
FOCUSES = [[], ["Shop#down"], ["Deep.inner"], ["Deep.through", "Shop#leaf"],
           ["(garbage collection)"]]


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    tidemark = Tidemark(tmp_path_factory.mktemp("sessions"))
    gem = tidemark.folder / "gems/deep-1.0/lib/deep.rb"
    gem.parent.mkdir(parents=True)
    gem.write_text(GEM)
    command = [rubies()[0], tidemark.write(PROGRAM)]
    return {mode: tidemark.record(command, "--mode", mode, "--allocations").session
            for mode in ("sample", "trace")}


def stacks_of(tidemark, file, *flags):
    stacks = Counter()
    for line in tidemark.run("export", file, "-f", "folded", *flags).stdout.splitlines():
        frames, weight = line.rsplit(" ", 1)
        stacks[tuple(frames.split(";"))] += int(weight)
    return stacks


def is_library(name):
    """All but the program's own: the gem, its eval, and Ruby's methods."""
    return not name.startswith(("Shop#", "block in <main>", "<class:Shop>", "(top)", "(garbage"))


def reshape(stacks, focuses, fold):
    shaped = Counter()
    for frames, weight in stacks.items():
        for name in focuses:
            frames = frames[frames.index(name):] if name in frames else ()
        foldable = [fold and is_library(name) and [name] != focuses[-1:] for name in frames]
        kept = [name for at, name in enumerate(frames)
                if not (at and foldable[at] and foldable[at - 1])]
        if kept:
            shaped[tuple(kept)] += weight
    return shaped


def flags_for(focuses, fold):
    return [f"--focus={name}" for name in focuses] + ["--fold-libraries"] * fold


def check_shape(tidemark, file, scope, focuses, fold):
    plain = stacks_of(tidemark, file, *scope)
    expected = reshape(plain, focuses, fold)
    flags = [*scope, *flags_for(focuses, fold)]
    slack = len(plain) + 1  # each stack is rounded to a microsecond
    shaped = stacks_of(tidemark, file, *flags)
    for frames in expected.keys() | shaped.keys():
        assert shaped[frames] == pytest.approx(expected[frames], abs=slack), frames
    methods = methods_by_name(tidemark, file, *flags)
    for name in {name for frames in expected for name in frames} - {"(top)", "<top (required)>"}:
        total = sum(weight for frames, weight in expected.items() if name in frames)
        own = sum(weight for frames, weight in expected.items() if name == frames[-1])
        if name.startswith(("Shop", "Deep", "(garbage")) and name in methods or total > slack * 50:
            assert methods[name]["total_time"] * 1e6 == pytest.approx(total, abs=slack), name
            assert methods[name]["self_time"] * 1e6 == pytest.approx(own, abs=slack), name
    return sum(expected.values()) / sum(plain.values())


@pytest.mark.parametrize("fold", [False, True])
@pytest.mark.parametrize("focuses", FOCUSES[:-1], ids=str)
@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_figures_are_those_of_the_reshaped_stacks(tidemark, sessions, mode, focuses, fold):
    share = check_shape(tidemark, sessions[mode], [], focuses, fold)
    assert share > 0.1
    if focuses:
        report = tidemark.run("report", sessions[mode], *flags_for(focuses, fold)).stdout
        told = report.split(f"# Focused on {' › '.join(focuses)}, which is ")[1].split("%")[0]
        assert float(told) == pytest.approx(100 * share, abs=0.1)


@pytest.mark.parametrize("scope", [
    ["--thread", "worker"], ["--hide-method", "Shop#leaf", "--hide-method", "Deep.through"], None])
def test_with_a_thread_filters_or_a_range(tidemark, sessions, scope):
    if not scope:
        trace = tidemark.json("export", sessions["sample"], "-f", "chrome")["traceEvents"]
        start = min(event["ts"] for event in trace if event.get("name") == "Shop#down") / 1e6
        scope = ["--from", start + 0.01, "--to", start + 0.05]
    assert check_shape(tidemark, sessions["sample"], scope, ["Shop#down"], True) > 0


def test_a_focus_on_gc_has_all_of_it(tidemark, sessions):
    assert check_shape(tidemark, sessions["sample"], [], FOCUSES[-1], True) > 0


def test_counts_and_allocations(tidemark, sessions):
    plain = methods_by_name(tidemark, sessions["trace"])
    focused = methods_by_name(tidemark, sessions["trace"], "--focus", "Shop#down")
    assert [plain["Shop#leaf"]["total_calls"], focused["Shop#leaf"]["total_calls"]] == [6, 5]
    assert "Shop#run" not in focused
    for key in ("total_calls", "total_allocations", "total_time"):
        assert focused["Shop#down"][key] == pytest.approx(plain["Shop#down"][key])

    folded = methods_by_name(tidemark, sessions["trace"], "--fold-libraries")
    assert folded["Deep.made"]["total_calls"] == 6
    assert not {"Deep.inner", "Deep.rest", "Kernel#sleep"} & folded.keys()
    for name in ("Shop#down", "Shop#leaf", "Shop#run", "(top)"):
        for key in ("total_calls", "total_time", "self_time", "self_allocations"):
            assert folded[name][key] == pytest.approx(plain[name][key]), (name, key)


def test_the_focused_method_is_never_hidden(tidemark, sessions):
    methods = methods_by_name(tidemark, sessions["trace"], "--focus=Deep.rest", "--hide-libraries")
    assert methods.keys() == {"(top)", "Deep.rest"}
    assert methods["Deep.rest"]["self_time"] >= 6 * 0.02


@pytest.mark.parametrize("format", ["speedscope", "firefox", "chrome", "callgrind"])
def test_other_exports_are_shaped_too(tidemark, sessions, format):
    text = tidemark.run("export", sessions["sample"], "-f", format,
                        *flags_for(["Shop#down"], True)).stdout
    assert "Shop#leaf" in text and "Deep.made" in text
    assert "Shop#run" not in text and "Deep.nap" not in text


def test_an_application_under_usr_share_is_no_library(tidemark):
    files = ["/usr/share/rubygems-integration/all/gems/puma-5.6.5/lib/puma/server.rb",
             "/usr/lib/ruby/vendor_ruby/request_store.rb", "/usr/share/redmine/lib/redmine/sudo.rb",
             "/usr/share/redmine/app/models/issue.rb", "/usr/lib/ruby/3.1.0/set.rb",
             "/usr/share/redmine/vendor/bundle/ruby/3.1.0/gems/rack-2.2.4/lib/rack.rb"]
    path = tidemark.folder / "rbspy.txt"
    path.write_text(";".join(f"m{n} - {file}:1" for n, file in enumerate(files)) + " 7\n")
    assert stacks_of(tidemark, path, "--fold-libraries") == {("m0", "m2", "m3", "m4"): 7}


def test_what_cannot_be_done_is_said(tidemark, sessions):
    def refusal(*arguments):
        result = tidemark.run(*arguments, status=2)
        assert result.stdout == ""
        return result.stderr

    for flag in ("--focus=Object#log", "--fold-libraries"):
        assert "only pairs" in refusal("report", FIXTURES / "jruby/api.json", flag)
        assert "has none" in refusal("export", sessions["sample"], "-f", "raw-csv", flag)
    assert "Did you mean “Shop#down”?" in refusal("report", sessions["trace"], "--focus=down")
    assert "at most 8" in refusal("report", sessions["trace"], *["--focus=Shop#down"] * 9)
    report = tidemark.run("report", sessions["trace"], "--focus=Shop#run", "--thread=worker", "-f",
                          "json").stdout
    assert any(note.startswith("No stack in") for note in json.loads(report)["notes"])
    path = tidemark.folder / "stacks.folded"
    path.write_text("a;b 1\n")
    assert "Nothing is folded" in tidemark.run("report", path, "--fold-libraries").stdout
