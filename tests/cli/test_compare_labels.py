"""Comparing label by label, on runs whose true costs are chosen."""

import pytest

from support.made_session import RUNNING, MadeSession
from support.made_traffic import Endpoint, write_run

SHOW, INDEX, ODD = "IssuesController#show", "IssuesController#index", "GET /a::b/:id <ü>@x"
BASE = {SHOW: Endpoint(), INDEX: Endpoint(more_queries=30), ODD: Endpoint()}


@pytest.fixture
def runs(tidemark):
    seeds = iter(range(1000))

    def make(endpoints, count=1, **options):
        return [write_run(tidemark.folder / f"{seed}.tidemark", endpoints, seed, **options)
                for _, seed in zip(range(count), seeds)]

    return make


def run(tidemark, base, new, *flags, status=0):
    return tidemark.run("compare", "--base", *base, "--new", *new, *flags, status=status)


def compare(tidemark, base, new, *flags, status=0):
    result = tidemark.json("compare", "--base", *base, "--new", *new, "--json", *flags,
                           status=status)
    return result | {"by_label": {row["label"]: row for row in result["labels"]}}


def confirmed(result):
    return {(row["label"], key) for row in result["labels"] for key, change in row.items()
            if isinstance(change, dict) and change.get("outcome") in ("better", "worse")}


def test_one_run_a_side_confirms_counts_but_no_time(tidemark, runs):
    base = runs(BASE)
    new = runs(BASE | {SHOW: Endpoint(queries=31, blocked=0.05), ODD: Endpoint(objects=6000)})
    result = compare(tidemark, base, new)
    assert confirmed(result) == {(SHOW, "queries"), (ODD, "allocations")}
    assert result["verdict"]["answer"] == "worse"
    assert result["verdict"]["text"].startswith(f"{SHOW} makes 31 queries instead of 6. ")
    assert f"Not confirmed: {SHOW} takes " in result["verdict"]["text"]
    row = result["by_label"][SHOW]
    assert row["latency_p50"]["outcome"] == "unconfirmed"
    assert row["shares"]["new"]["blocked"] == pytest.approx(5 / 6, abs=0.06)
    for side, (path,) in (("base", base), ("new", new)):
        group, = (group for group in tidemark.json("requests", path, "--json")["groups"]
                  if group["label"] == SHOW)
        assert row["count"][side]["median"] == group["count"] == 60
        for rank in ("p50", "p95", "p99"):
            assert row[f"latency_{rank}"][side]["median"] == group["latency_ms"][rank]
    text = run(tidemark, base, new, "--markdown").stdout
    assert "| 60 | 6 → 31 (worse) |" in text and "Blocked +" in text and "\\<ü\\>" in text
    assert compare(tidemark, new, base)["verdict"]["answer"] == "better"


def test_a_tail_that_shrinks_is_mentioned_and_unknown_figures_are_left_out(tidemark):
    paths = []
    for spike in (0.05, 0.005):
        made = MadeSession(mode="gc")
        thread = made.thread()
        for number in range(250):
            seconds = spike if number % 16 == 3 else 0.004
            made.request(thread, SHOW, number / 10, {RUNNING: seconds})
        paths.append([made.write(tidemark.folder / f"{spike}.tidemark")])
    text = compare(tidemark, *paths)["verdict"]["text"]
    assert f"Not confirmed: {SHOW} takes 5.00 ms instead of 50.0 ms at p95. To confirm" in text
    by_label = run(tidemark, *paths).stdout.partition("Whole Runs")[0]
    assert "Latency p95" in by_label and "unavailable" not in by_label
    assert "Allocations per" not in run(tidemark, *paths, "--request", SHOW).stdout


def test_a_change_that_rounds_to_zero_has_no_sign(tidemark, runs):
    base, new = ([tidemark.folder / f"{objects}.tidemark"] for objects in (100_000, 99_999))
    for path, in base, new:
        made = MadeSession(mode="gc")
        made.request(made.thread(), SHOW, 0, {RUNNING: 0.01}, allocations=int(path.stem))
        made.write(path)
    text = run(tidemark, base, new, "--request", SHOW).stdout
    row, = (line for line in text.splitlines() if "Allocations per request" in line)
    assert " 0.0%" in row


def test_fewer_queries_that_take_longer_are_no_success(tidemark, runs):
    result = compare(tidemark, runs(BASE), runs(BASE | {SHOW: Endpoint(queries=1, blocked=0.05)}))
    assert result["verdict"]["answer"] == "unknown"
    assert "makes 1 query instead of 6" in result["verdict"]["text"]


def test_three_runs_a_side_confirm_a_time(tidemark, runs):
    result = compare(tidemark, runs(BASE, 3), runs(BASE | {ODD: Endpoint(blocked=0.05)}, 3))
    assert {label for label, _ in confirmed(result)} == {ODD}
    assert (ODD, "running_time") not in confirmed(result)
    assert result["verdict"]["answer"] == "worse"
    assert result["verdict"]["text"].startswith(f"{ODD} takes ")


@pytest.mark.parametrize("count, slowness", [(1, 1), (1, 1.6), (3, 1)])
def test_many_unchanged_labels_raise_no_alarm(tidemark, runs, count, slowness):
    """bench/compare_labels.py repeats this."""
    many = {f"GET /{n}": Endpoint(count=2 + n, queries=1, more_queries=n % 5) for n in range(50)}
    result = compare(tidemark, runs(many, count), runs(many, count, slowness=slowness))
    assert len(result["labels"]) == 50 and not confirmed(result)
    assert result["verdict"]["answer"] in ("same", "unknown")


def test_more_traffic_and_other_labels_are_not_a_change_for_the_worse(tidemark, runs):
    base = runs({SHOW: Endpoint(), INDEX: Endpoint()}, 3)
    new = runs({SHOW: Endpoint(count=200), ODD: Endpoint(count=7)}, 3)
    result = compare(tidemark, base, new)
    assert {label: row["only_in"] for label, row in result["by_label"].items()} == {
        SHOW: None, INDEX: "base", ODD: "new"}
    assert result["by_label"][ODD]["queries"]["base"] is None
    assert "Run time" not in result["verdict"]["text"]
    assert "went from 120 to 207" in result["warnings"][0]
    assert f"Only in New: {ODD} (7)." in run(tidemark, base, new).stdout


def test_the_gate_works_per_label(tidemark, runs):
    base, new = runs(BASE), runs(BASE | {ODD: Endpoint(queries=7, running=0.05)})

    def results(limit, *flags, status):
        checks = compare(tidemark, base, new, "--fail-on", limit, *flags, status=status)["limits"]
        return {check["label"]: check["result"] for check in checks}

    assert results(f"queries@{SHOW}:+0%", status=0) == {SHOW: "passed"}
    assert results(f"allocations@{ODD}:+5%", status=0) == {ODD: "passed"}
    assert results(f"latency_p95@{ODD}:+50%", status=1) == {ODD: "failed"}
    assert results("queries:+10%", "--request", ODD, status=1) == {ODD: "failed"}
    every = results("queries@*:+0%", status=1)
    assert every.keys() == BASE.keys() and every[ODD] == "failed" != every[INDEX]


def test_a_gate_that_cannot_be_checked_does_not_pass(tidemark, runs):
    base, fewer = runs(BASE), runs({SHOW: Endpoint()})
    unwatched = MadeSession(mode="gc", requests=False)
    unwatched.request(unwatched.thread(), SHOW, 0, {RUNNING: 0.01})
    bare = [unwatched.write(tidemark.folder / "bare.tidemark")]
    empty = [MadeSession(mode="gc").write(tidemark.folder / "empty.tidemark")]
    for old, new, flags, complaint in [
        (base, base, ["--fail-on", "queries@Nope#show:+5%"], "no such requests"),
        (base, fewer, ["--fail-on", f"queries@{INDEX}:+5%"], fewer[0].name),
        (base, fewer, ["--fail-on", "queries@*:+5%"], "no such requests"),
        (empty, base, ["--fail-on", "queries@*:+5%"], "empty.tidemark"),
        (base, bare, ["--fail-on", f"queries@{SHOW}:+5%"], "unavailable"),
        (base, bare, ["--fail-on", f"allocations@{SHOW}:+5%"], "unavailable"),
        (base, base, ["--fail-on", "queries:+5%"], "queries@*"),
        (base, base, ["--fail-on", "latency_p99:+5%"], "latency_p99@*"),
        (base, base, ["--fail-on", "gc_count:+5%", "--request", SHOW], "no metric"),
        (base, base, ["--fail-on", f"queries@{INDEX}:+5%", "--request", SHOW], "only"),
        (base, base, ["--request", "Nope#show"], "Nope#show"),
        (base, base, ["--state", "running"], "running from waiting"),
        (base, base, ["--state", "idle"], "blocked"),
    ]:
        assert complaint in run(tidemark, old, new, *flags, status=2).stderr


def test_a_label_and_a_state_narrow_the_methods(tidemark, runs):
    base = runs(BASE, sampled=True, scatter=0)
    new = runs(BASE | {SHOW: Endpoint(count=180, running=0.04), ODD: Endpoint(queries=9)},
               sampled=True, scatter=0)

    def names(result):
        return {method["name"] for method in result["methods"]}

    assert "Kernel#sleep" in names(compare(tidemark, base, new))
    assert not {"Kernel#sleep", "IO#read"} & names(compare(tidemark, base, new, "--state=running"))
    result = compare(tidemark, base, new, "--request", SHOW, "--state", "running")
    assert (list(result["by_label"]), result["metrics"]) == ([SHOW], [])
    assert INDEX not in names(result) and result["verdict"]["answer"] == "unknown"
    render = result["methods"][0]
    assert render["name"] == "View#render"
    assert render["self"]["new"]["median"] == pytest.approx(40 * 1.046 * 199 / 180, rel=0.12)
    assert "Queries per request" in run(tidemark, base, new, "--request", SHOW).stdout
