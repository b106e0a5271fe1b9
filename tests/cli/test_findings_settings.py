"""Settings are read as Ruby reads them, and those suggested do what is promised."""

import re
import subprocess

import pytest

from support import findings
from support.findings import PROGRAMS
from support.places import CASES, WORKLOADS


def run_plainly(tidemark, ruby, program, env):
    """Ruby's count of GCs and the kernel's peak RSS, with no recorder."""
    command = [ruby, "-r", PROGRAMS / "counted.rb", program]
    output = subprocess.run(command, env={**tidemark.env, **env}, capture_output=True, check=True)
    return tuple(map(int, output.stdout.split()[-2:]))


def check_advice(tidemark, ruby, program, result, env=None):
    lines = [line for finding in result.json["findings"] for line in finding["settings"]]
    assert set(lines) == set(result.json["advice"]["settings"])
    assert len(set(lines)) == len(result.settings), "two values for one variable"
    for finding in result.json["findings"]:
        assert bool(finding["settings"]) == (finding["predicted_extra_rss_bytes"] is not None)
        assert bool(finding["settings"]) == ("should take peak RSS" in finding["text"])
    if not result.settings:
        return
    before = tidemark.summary(result.session)
    count, peak = run_plainly(tidemark, ruby, program, {**(env or {}), **result.settings})
    assert count < before["gc"]["count"]
    assert peak == pytest.approx(result.json["advice"]["predicted_peak_rss_bytes"], rel=0.25)


@pytest.mark.statistical
def test_sweeping_does_not_pay_for_a_larger_heap(tidemark, ruby):
    """Four fifths of this program's GC time is sweeping, which a rerun shows to stay as it is."""
    result = findings.record(tidemark, [ruby, tidemark.write("""
        KEPT = Array.new(60_000) { |i| [i.to_s] }
        900.times { Array.new(3000) { |k| ["row #{k}", {a: k}] } }
    """)])
    gc, advice = tidemark.summary(result.session)["gc"], result.json["advice"]
    run_time = tidemark.json("stats", result.session, "--json")["statistics"]["run_time_ms"]
    at_stake = (gc["pause_ms"]["total"] - gc["sweep_ms"]["total"]) / run_time
    peaks = (advice["predicted_peak_rss_bytes"] or 1) / (advice["peak_rss_bytes"] or 1)
    assert 0.15 * (peaks - 1) <= at_stake


@pytest.mark.parametrize("program, variable", [
    (WORKLOADS / "spikes_gc.rb", "INIT_SLOTS"),
    (PROGRAMS / "warm_up.rb", "INIT_SLOTS"),
    (PROGRAMS / "buffers.rb", "MALLOC_LIMIT"),
], ids=["larger-heap", "starting-heap", "malloc-limits"])
def test_each_setting_keeps_its_promise(tidemark, ruby, program, variable):
    result = findings.record(tidemark, [ruby, program])
    assert any(variable in name for name in result.settings), result.json
    check_advice(tidemark, ruby, program, result)


@pytest.mark.parametrize("program", [WORKLOADS / "alloc.rb", PROGRAMS / "documents.rb"],
                         ids=["rolling", "documents"])
@pytest.mark.statistical
def test_the_prediction_holds_with_many_survivors_and_small_hashes(tidemark, ruby, program):
    result = findings.record(tidemark, [ruby, program])
    assert result.json["findings"]
    check_advice(tidemark, ruby, program, result)


def test_each_busy_pool_gets_its_share(tidemark, ruby):
    program = PROGRAMS / "two_sizes.rb"
    result = findings.record(tidemark, [ruby, program])
    if ruby.version >= (3, 3):
        assert {"RUBY_GC_HEAP_0_INIT_SLOTS", "RUBY_GC_HEAP_2_INIT_SLOTS"} <= set(result.settings)
        assert "RUBY_GC_HEAP_4_INIT_SLOTS" not in result.settings
    check_advice(tidemark, ruby, program, result)


@pytest.mark.rubies(since=(3, 2), until=(3, 2))
def test_one_size_for_five_pools_is_not_suggested(tidemark, ruby):
    result = findings.record(tidemark, [ruby, CASES / "findings/pools.rb"])
    assert result.json["findings"] and not result.settings


@pytest.mark.parametrize("program, limit, most, suggested", [
    (CASES / "findings/malloc_suffix.rb", "32M", "64M", None),  # twice that would cost 130 MB
    (PROGRAMS / "buffers.rb", "16m", "0x6000k", str(48 << 20)),
], ids=["costly", "affordable"])
def test_a_suffixed_limit_is_never_lowered(tidemark, any_ruby, program, limit, most, suggested):
    env = {"RUBY_GC_MALLOC_LIMIT": limit, "RUBY_GC_MALLOC_LIMIT_MAX": most}
    result = findings.record(tidemark, [any_ruby, program], env=env)
    assert "malloc-driven" in result.by_id and "ignored-setting" not in result.by_id
    assert [result.settings.get(name) for name in env] == [suggested] * 2, result.json
    check_advice(tidemark, any_ruby, program, result, env)


SPELLINGS = [
    {"MALLOC_LIMIT": "0x20m", "MALLOC_LIMIT_MAX": "0100M ", "OLDMALLOC_LIMIT": "1e8",
     "OLDMALLOC_LIMIT_MAX": "64MB", "HEAP_GROWTH_FACTOR": "1", "HEAP_GROWTH_MAX_SLOTS": "0",
     "HEAP_FREE_SLOTS": "-1", "HEAP_OLDOBJECT_LIMIT_FACTOR": "0",
     "HEAP_FREE_SLOTS_MIN_RATIO": "0.3", "HEAP_FREE_SLOTS_MAX_RATIO": "0.25",
     "HEAP_FREE_SLOTS_GOAL_RATIO": "0.7", "MALLOC_LIMIT_GROWTH_FACTOR": "1.5x"},
    {"MALLOC_LIMIT": "16_000_000", "MALLOC_LIMIT_MAX": " +1g", "OLDMALLOC_LIMIT": "1.5G",
     "OLDMALLOC_LIMIT_MAX": "99999999999g", "HEAP_GROWTH_FACTOR": "11e-1",
     "HEAP_GROWTH_MAX_SLOTS": "089", "HEAP_FREE_SLOTS": "8k", "HEAP_OLDOBJECT_LIMIT_FACTOR": "-1",
     "HEAP_FREE_SLOTS_MIN_RATIO": "20", "HEAP_FREE_SLOTS_MAX_RATIO": "1",
     "HEAP_FREE_SLOTS_GOAL_RATIO": "0", "OLDMALLOC_LIMIT_GROWTH_FACTOR": "1,5"},
]


@pytest.mark.parametrize("spellings", SPELLINGS, ids=["first", "second"])
def test_a_value_is_called_ignored_only_if_ruby_says_so(tidemark, ruby, spellings):
    env = {f"RUBY_GC_{name}": value for name, value in spellings.items()}
    result = findings.record(tidemark, [ruby, "-w", "-e", "0"], env=env)
    accepted = re.findall(r"^(RUBY_GC_\w+)=\S+ \(default value: \S+\)$", result.stderr, re.M)
    ignored = re.findall(r"ignores (RUBY_GC_\w+)", result.by_id["ignored-setting"]["text"])
    assert accepted and set(ignored) == set(env) - set(accepted)


def test_tune_tries_nothing_on_a_growing_process(tidemark, any_ruby):
    result = tidemark.json("tune", "--json", "--", any_ruby, PROGRAMS / "growth.rb", "buffer-leak")
    assert (result["runs_made"], result["best"]) == (1, None)
    assert "still rising" in result["verdict"]["title"]


@pytest.mark.parametrize("earlier_requests, says_boot", [(0, True), (1, False)])
def test_a_gain_in_boot_alone_is_called_so(tidemark, any_ruby, earlier_requests, says_boot):
    program = tidemark.write(f"""
        def serve = Array.new(40) {{ Array.new(10) {{ +"" }} }}
        {earlier_requests}.times {{ serve }}
        KEPT = []
        300_000.times {{ KEPT << "row #{{_1}}" }}
        5000.times {{ serve }}
    """)
    result = findings.record(tidemark, [any_ruby, program], "--collect", "serve")
    result = findings.read(tidemark, result.session, "--all")
    assert ("a faster start" in result.by_id["heap-warming-up"]["text"]) == says_boot
