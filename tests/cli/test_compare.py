"""Comparing runs, and the gate."""

import json
import subprocess

import pytest

from support.places import FIXTURES

MASTER = FIXTURES / "gc/constructed-master-json.json"
CPU_ONLY = FIXTURES / "gc/r31-json-generate.json"
GATE = ["--fail-on", "allocations:+5%", "--fail-on", "gc_count:+5%"]

WORK = """
define_method(:"a|<b>") { [] }
def handle = 1000.times { send(:"a|<b>") }
Integer(ARGV[0]).times { handle }
"""


@pytest.fixture
def record(tidemark, any_ruby):
    program = tidemark.write(WORK)

    def run(rounds, *flags, mode="gc"):
        return tidemark.record([any_ruby, program, rounds], "--mode", mode, *flags).session

    return run


def compare(tidemark, base, new, *flags, status=0):
    result = tidemark.json("compare", "--base", *base, "--new", *new, "--json", *flags,
                           status=status)
    result["by_id"] = {row["metric"]: row for row in result["metrics"]}
    return result


def scaled(tidemark, *factors):
    """Copies of a file, with its pauses multiplied."""
    for factor in factors:
        records = json.loads(MASTER.read_text())
        for record in records:
            record["GC_PAUSE_TIME"] *= factor
        path = tidemark.folder / f"{factor}.json"
        path.write_text(json.dumps(records))
        yield path


def test_the_gate_tells_unchanged_runs_from_more_allocation(tidemark, ruby):
    """bench/gate.py repeats this twenty times. Random addresses alone can add two GCs to these 32,
    so they are switched off where the system allows that."""
    fixed = ["setarch", "-R"] if subprocess.run(["setarch", "-R", "true"]).returncode == 0 else []

    def record(items):
        command = [*fixed, ruby, FIXTURES / "findings/items.rb", items]
        return tidemark.record(command, "--mode", "gc").session

    base = record(100_000)
    result = compare(tidemark, [base], [record(100_000)], *GATE)
    assert result["by_id"]["allocations"]["outcome"] == "same"
    result = compare(tidemark, [base], [record(110_000)], *GATE, status=1)
    assert result["limits"][0]["result"] == "failed"
    assert result["limits"][0]["change"] == pytest.approx(0.1, abs=0.005)


def test_counts_come_first_and_single_times_prove_nothing(tidemark, record):
    result = compare(tidemark, [record(10_000)], [record(100)])
    assert [row["unit"] for row in result["metrics"][:4]] == ["count", "count", "count", "ms"]
    assert result["by_id"]["gc_count"]["outcome"] == result["verdict"]["answer"] == "better"
    assert result["by_id"]["gc_time"]["outcome"] == "unconfirmed"


def test_threads_make_a_small_change_in_counts_unconfirmed_but_the_gate_holds(tidemark, any_ruby):
    program = tidemark.write("2.times.map { Thread.new { Integer(ARGV[0]).times { [] } } }"
                             ".each(&:join)")
    base, new = (tidemark.record([any_ruby, program, count], "--mode", "gc").session
                 for count in (500_000, 520_000))
    result = compare(tidemark, [base], [new], "--fail-on", "allocations:+1%", status=1)
    assert result["by_id"]["allocations"]["outcome"] == "unconfirmed"
    assert result["verdict"]["answer"] == "unknown"


def test_a_change_within_the_spread_is_noise(tidemark):
    base = list(scaled(tidemark, 1.0, 1.2, 1.5))
    result = compare(tidemark, base, scaled(tidemark, 1.1, 1.4, 1.6), "--fail-on", "gc_time:+5%")
    row = result["by_id"]["gc_time"]
    assert (row["outcome"], result["limits"][0]["result"]) == ("noise", "noise")
    assert row["change"] == pytest.approx(1.4 / 1.2 - 1, abs=1e-5)
    assert row["base"]["max"] / row["base"]["min"] == pytest.approx(1.5)
    result = compare(tidemark, base, scaled(tidemark, 3, 3.1, 4), "--fail-on", "pause_p99:+50%",
                     status=1)
    assert result["verdict"]["answer"] == "worse"


def test_exactly_the_limit_passes(tidemark):
    compare(tidemark, [MASTER], scaled(tidemark, 1.1), "--fail-on", "gc_time:+10%")
    compare(tidemark, [MASTER], scaled(tidemark, 1.1), "--fail-on", "gc_time:+9.9%", status=1)


def test_sides_may_be_repeated_and_piped(tidemark):
    result = tidemark.json("compare", "--base", MASTER, "--new", "-", f"--base={MASTER}", "--json",
                           "--new", MASTER, MASTER, input=MASTER.read_text())
    assert (len(result["base"]), len(result["new"])) == (2, 3)
    assert result["verdict"]["answer"] == "same"


def test_the_range_applies_to_every_run(tidemark):
    end = json.loads(MASTER.read_text())[9]["GC_INVOKE_WALL_TIME"]
    row = compare(tidemark, [MASTER], [MASTER], "--to", end)["by_id"]["gc_count"]
    assert row["base"]["median"] == row["new"]["median"] == 10


def test_counts_within_a_range_prove_no_more_than_times(tidemark):
    """The same GCs at half the speed, as on a busy machine."""
    records = json.loads(MASTER.read_text())
    for record in records:
        record["GC_INVOKE_WALL_TIME"] *= 2
    slow = tidemark.folder / "slow.json"
    slow.write_text(json.dumps(records))
    result = compare(tidemark, [MASTER], [slow], "--to", 3)
    assert result["by_id"]["gc_count"]["change"] < -0.3
    assert result["by_id"]["gc_count"]["outcome"] == "unconfirmed"
    assert result["verdict"]["answer"] == "unknown" and "how fast" in result["verdict"]["text"]
    result = compare(tidemark, [MASTER] * 3, [slow] * 3, "--to", 3)
    assert result["by_id"]["gc_count"]["outcome"] == "better"


def test_a_range_that_holds_every_run_keeps_counts_exact(tidemark, record):
    result = compare(tidemark, [record(3000)], [record(100)], "--from", 0, "--to", 1000)
    assert result["by_id"]["gc_count"]["outcome"] == "better"


@pytest.mark.parametrize("base_status, new_status, is_fair",
                         [(0, 1, False), (1, 0, False), (1, 1, True), (130, 143, True)])
def test_failing_early_is_no_improvement(tidemark, any_ruby, base_status, new_status, is_fair):
    def record(count, status):
        command = [any_ruby, "-e", f"{count}.times {{ [] }}; exit {status}"]
        return tidemark.record(command, "--mode", "gc", status=status).session

    verdict = compare(tidemark, [record(500_000, base_status)], [record(1, new_status)])["verdict"]
    assert ("cannot be compared fairly" not in verdict["title"]) == is_fair
    assert ("A run that failed" not in verdict["text"]) == is_fair


@pytest.mark.parametrize("metric", ["allocations", "pause_p99", "latency_p99"])
def test_a_missing_metric_is_an_error(tidemark, record, metric):
    recorded = record(50, "--collect", "handle")
    for base, new in [(recorded, CPU_ONLY), (CPU_ONLY, recorded), (CPU_ONLY, CPU_ONLY)]:
        error = tidemark.run("compare", "--base", base, "--new", new, "--fail-on", f"{metric}:+5%",
                             status=2).stderr
        assert metric in error and CPU_ONLY.name in error


def test_different_modes_and_clocks_are_not_compared(tidemark, record):
    for base, new in [(record(50), record(50, mode="trace")), (MASTER, CPU_ONLY)]:
        result = compare(tidemark, [base], [new])
        assert result["by_id"]["gc_time"]["outcome"] == "incomparable"
        assert result["by_id"]["gc_time"]["change"] is None
        assert result["warnings"] and result["verdict"]["answer"] == "unknown"
        tidemark.run("compare", "--base", base, "--new", new, "--fail-on", "gc_time:+900%",
                     status=2)


def test_what_differs_is_listed(tidemark, any_ruby):
    program = tidemark.write("p 1")
    base = tidemark.record([any_ruby, program], "--collect", "a", "--collect", "b").session
    new = tidemark.record([any_ruby, program], "--collect", "b", "--collect", "a", "--allocations",
                          env={"RUBY_GC_MALLOC_LIMIT": "2=|0", "OTHER": "1"}).session
    assert compare(tidemark, [base], [base])["differences"] == []
    assert compare(tidemark, [base], [MASTER])["differences"] is None
    rows = compare(tidemark, [base], [new, base])["differences"]
    assert {row["setting"]: (row["base"], row["new"]) for row in rows} == {
        "allocations": (["false"], ["true", "false"]),
        "collector-order": (["a, b"], ["b, a", "a, b"]),
        "RUBY_GC_MALLOC_LIMIT": ([None], ["2=|0", None]),
    }
    text = tidemark.run("compare", "--base", base, "--new", new, base, "--markdown").stdout
    assert r"| RUBY\_GC\_MALLOC\_LIMIT | not set | 2=\|0 / not set |" in text


def test_collecting_less_is_no_improvement(tidemark, record):
    base, new = record(3000), record(3000, "--dont-collect", "handle")
    result = compare(tidemark, [base], [new])
    assert result["verdict"]["answer"] == "unknown"
    assert "better" not in tidemark.run("compare", "--base", base, "--new", new).stdout.lower()
    assert result["differences"] == [
        {"setting": "collector:handle", "base": [None], "new": ["dont-collect"]}]
    counts = [tidemark.summary(new, *flags)["gc"]["count"] for flags in (["--all"], [])]
    assert f"leave out {counts[0] - counts[1]} uncollected GCs" in result["warnings"][-1]
    verdict = tidemark.json("findings", new, "--json")["verdict"]["text"]
    share = tidemark.json("findings", new, "--json", "--all")["verdict"]["text"].split()[2]
    assert f"With the uncollected GCs, GC took {share} of the run time." in verdict
    whole = compare(tidemark, [base], [new], "--all")
    assert "fairly" not in whole["verdict"]["title"]


def test_a_cut_session_cannot_pass(tidemark, record):
    base, cut = record(300), record(600)
    cut.write_bytes(cut.read_bytes()[:cut.stat().st_size // 3])
    error = tidemark.run("compare", "--base", base, "--new", cut, "--fail-on", "gc_count:+5%",
                         status=2).stderr
    assert "cut short" in error


def test_methods_are_compared_and_stay_text_in_markdown(tidemark, record):
    base, new = record(10, mode="trace"), record(15, mode="trace")
    methods = {method["name"]: method for method in compare(tidemark, [base], [new])["methods"]}
    calls = methods["Object#handle"]["calls"]
    assert (calls["base"]["median"], calls["new"]["median"], calls["change"]) == (10, 15, 0.5)
    text = tidemark.run("compare", "--base", base, "--new", new, "--markdown", *GATE,
                        status=1).stdout
    assert text.startswith("### A limit was exceeded\n")
    assert "| Object\\#a\\|\\<b\\> | 10000 | 15000 | +50.0% | worse |" in text


@pytest.mark.parametrize("arguments, complaint", [
    (["--base", MASTER], "--new"),
    (["--base", "--new", MASTER], "--base"),
    ([MASTER, "--base", MASTER, "--new", MASTER], "before"),
    (["--base", MASTER, "--new", "absent"], "absent"),
    (["--base", MASTER, "--new", FIXTURES / "gc/r34-json-null-after-disable.json"], "null"),
    (["--base", MASTER, "--new", MASTER, "--fail-on", "speed:+5%"], "gc_count"),
    (["--base", MASTER, "--new", MASTER, "--fail-on", "gc_count:5"], "+5%"),
    (["--base", MASTER, "--new", MASTER, "--fail-on", "gc_count:nan%"], "+5%"),
])
def test_bad_usage(tidemark, arguments, complaint):
    assert complaint in tidemark.run("compare", *arguments, status=2).stderr
