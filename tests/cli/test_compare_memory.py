"""Comparing retained bytes and growth per request, on runs whose leak is chosen."""

import json

import pytest

from support.made_heap import CONSTANT, MadeHeap
from support.made_session import AT_END, AUTOMATIC, RUNNING, MadeSession

REQUESTS, SECONDS, BOOT_BYTES = 200, 20, 30_000_000


def write_run(path, leak, requests=True):
    """Each request keeps `leak` bytes; None is a run without --heap."""
    made = MadeSession(heap=leak is not None)
    thread = made.thread()
    line = made.stack(thread, ("Audit.note", "audit.rb", 17, 15))
    for number in range(1, REQUESTS + 1):
        time = number * SECONDS / REQUESTS
        if requests:
            made.request(thread, "GET /", time - 0.05, {RUNNING: 0.01})
        if leak:
            made.object(line, "String", time - 0.045, leak)
        if number % 10 == 0:
            made.gc(thread, [(time - 0.02, 0.001)], major=True)
        if leak is not None and number % 50 == 0:
            heap = MadeHeap()
            size = BOOT_BYTES - 800 + leak * number  # the two modules have the rest
            heap.add("Array", size, heap.module("Audit"), CONSTANT, "ALL")
            made.snapshot(time, heap, AT_END if number == REQUESTS else AUTOMATIC)
    return made.write(path)


@pytest.fixture
def compare(tidemark):
    def run(base, new, *flags, status=0, **options):
        return tidemark.run(
            "compare", "--base", write_run(tidemark.folder / "base.tidemark", base, **options),
            "--new", write_run(tidemark.folder / "new.tidemark", new, **options), *flags,
            status=status)

    return run


def metrics(result):
    return {row["metric"]: row for row in json.loads(result.stdout)["metrics"]}


def test_a_new_leak_fails_the_gate_and_is_named(compare):
    result = compare(0, 100_000, "--json", "--fail-on", "growth_per_request:+50%",
                     "--fail-on", "retained_bytes:+100%", status=1)
    growth, retained = (metrics(result)[name] for name in ("growth_per_request", "retained_bytes"))
    assert growth["base"]["median"] == 0
    assert growth["new"]["median"] == pytest.approx(100_000, rel=0.02)
    assert retained["base"]["median"] == BOOT_BYTES
    assert retained["new"]["median"] == BOOT_BYTES + REQUESTS * 100_000
    assert (growth["outcome"], retained["outcome"], growth["unit"]) == ("worse", "worse", "bytes")
    whole = json.loads(result.stdout)
    assert [limit["result"] for limit in whole["limits"]] == ["failed", "passed"]
    assert whole["verdict"]["answer"] == "worse"
    assert "audit.rb:17" in whole["verdict"]["text"]


def test_a_mended_leak_helped(compare):
    text = compare(100_000, 0, "--fail-on", "growth_per_request:+0%").stdout
    assert "The change helped" in text
    assert "Growth per request −100" in text


def test_runs_without_requests_get_both_verdicts(compare):
    text = json.loads(compare(100_000, 0, "--json", requests=False).stdout)["verdict"]["text"]
    assert "base.tidemark”: Grows by" in text and "audit.rb:17" in text
    assert "new.tidemark”: Memory is steady" in text


def test_a_range_takes_its_last_snapshot(compare):
    retained = metrics(compare(0, 100_000, "--json", "--to", "11"))["retained_bytes"]
    assert retained["new"]["median"] == BOOT_BYTES + 100 * 100_000
    assert retained["outcome"] == "unconfirmed"


def test_what_a_side_lacks_is_unavailable(compare):
    assert "retained_bytes" not in metrics(compare(None, None, "--json"))
    retained = metrics(compare(None, 0, "--json"))["retained_bytes"]
    assert (retained["base"], retained["outcome"]) == (None, "unavailable")
    for new in (None, 0):
        refusal = compare(None, new, "--fail-on", "retained_bytes:+5%", status=2)
        assert "without --heap" in refusal.stderr
    refusal = compare(0, 100_000, "--fail-on", "growth_per_request:+5%", status=2, requests=False)
    assert "no requests" in refusal.stderr
