"""Verdicts and findings on real programs."""

import json
import subprocess

import pytest

from support.places import FIXTURES, WORKLOADS

PROGRAMS = FIXTURES / "findings"
SPIKES = "Server#handle"


def findings(tidemark, ruby, program, *flags, **options):
    session = tidemark.record([ruby, program], "--mode", "gc", *flags, **options).session
    result = tidemark.json("findings", session, "--json")
    result["by_id"] = {finding["id"]: finding for finding in result["findings"]}
    result["session"] = session
    return result


def test_gc_spikes_are_blamed_on_gc(tidemark, ruby):
    result = findings(tidemark, ruby, WORKLOADS / "spikes_gc.rb", "--collect", SPIKES)
    assert (result["verdict"]["answer"], result["verdict"]["collector"]) == ("gc", SPIKES)
    assert tidemark.summary(result["session"])["collectors"][0]["slowest_gc_share"] > 0.5
    finding = result["by_id"]["frequent-collections"]
    assert "Server#parse" in finding["text"]

    settings = dict(line.split("=") for line in finding["settings"])
    assert ("RUBY_GC_HEAP_INIT_SLOTS" in settings) == (ruby.version < (3, 3))
    tuned = findings(tidemark, ruby, WORKLOADS / "spikes_gc.rb", env=settings)
    before, after = (tidemark.summary(run["session"])["gc"]["count"] for run in (result, tuned))
    assert after < before / 4
    assert "ignored-setting" not in tuned["by_id"]


def test_waiting_is_not_blamed_on_gc(tidemark, ruby):
    result = findings(tidemark, ruby, WORKLOADS / "spikes_io.rb", "--collect", SPIKES)
    assert result["verdict"]["answer"] == "not-gc"
    assert "GC is not the cause" in tidemark.run("findings", result["session"]).stdout


def test_a_healthy_run_has_nothing_to_fix(tidemark, ruby):
    result = findings(tidemark, ruby, PROGRAMS / "healthy.rb")
    assert (result["nothing_to_fix"], result["findings"]) == (True, [])
    assert "Nothing to fix" in tidemark.run("findings", result["session"]).stdout


@pytest.mark.parametrize("program, raised, not_raised", [
    ("explicit.rb", "explicit-gc", {"malloc-driven", "old-object-growth", "heap-warming-up"}),
    ("buffers.rb", "malloc-driven", {"explicit-gc", "live-heap-growing"}),
    ("warm_up.rb", "heap-warming-up", {"live-heap-growing", "malloc-driven"}),
    ("leak.rb", "live-heap-growing", {"explicit-gc", "malloc-driven", "frequent-collections"}),
    ("rolling_cache.rb", "old-object-growth", {"live-heap-growing", "explicit-gc"}),
])
def test_each_finding(tidemark, ruby, program, raised, not_raised):
    result = findings(tidemark, ruby, PROGRAMS / program)
    assert raised in result["by_id"]
    assert not not_raised & set(result["by_id"])
    assert not result["nothing_to_fix"]


def test_a_finding_names_its_code_and_its_range(tidemark, any_ruby):
    result = findings(tidemark, any_ruby, PROGRAMS / "explicit.rb")
    finding = result["by_id"]["explicit-gc"]
    assert "Object#tidy_up (explicit.rb:" in finding["text"]
    assert finding["evidence"]["gc_count"] == 8
    later = finding["evidence"]["to_s"]
    assert tidemark.json("findings", result["session"], "--json", "--from", later)["findings"] == []


def test_the_malloc_limits_work(tidemark, ruby):
    result = findings(tidemark, ruby, PROGRAMS / "buffers.rb")
    finding = result["by_id"]["malloc-driven"]
    settings = dict(line.split("=") for line in finding["settings"])
    tuned = tidemark.record([ruby, PROGRAMS / "buffers.rb"], "--mode", "gc", env=settings).session
    causes = tidemark.json("stats", tuned, "--json")["statistics"]["causes"]
    by_malloc = sum(cause["count"] for cause in causes if cause["gc_by"] == "malloc")
    assert by_malloc < finding["evidence"]["gc_count"] / 2


@pytest.mark.parametrize("variable", ["RUBY_GC_HEAP_INIT_SLOTS", "RUBY_GC_HEAP_0_INIT_SLOTS"])
def test_a_setting_is_called_ignored_only_if_it_is(tidemark, ruby, variable):
    program = tidemark.write("before = GC.count; 300_000.times { [] }; print GC.count - before")
    env = {variable: "1000000"}
    is_ignored = int(subprocess.check_output([ruby, program], env={**tidemark.env, **env})) > 5
    assert ("ignored-setting" in findings(tidemark, ruby, program, env=env)["by_id"]) == is_ignored


def test_imported_data_gets_findings_but_no_settings(tidemark, any_ruby):
    script = "GC::Profiler.enable; load ARGV[0]; puts JSON.generate(GC::Profiler.raw_data)"
    for program, raised in [("leak.rb", "live-heap-growing"), ("explicit.rb", "explicit-gc")]:
        data = subprocess.check_output([any_ruby, "-rjson", "-e", script, PROGRAMS / program],
                                       text=True, env=tidemark.env)
        result = tidemark.json("findings", "-", "--json", input=data)
        assert result["findings"][0]["id"] == raised
        assert not any(finding["settings"] for finding in result["findings"])


@pytest.mark.parametrize("work, costly", [
    ("kept = Array.new(1_000_000, 0); 500_000.times { |i| kept[0] = [i] }", True),
    ("60.times { Array.new(5000) { [] }; i = 0; i += 1 while i < 1_000_000 }", False),
], ids=["allocating", "computing"])
def test_a_report_without_causes_still_names_a_high_cost(tidemark, any_ruby, work, costly):
    script = f"GC::Profiler.enable; {work}; GC::Profiler.report"
    report = subprocess.check_output([any_ruby, "-e", script], text=True, env=tidemark.env)
    result = tidemark.json("findings", "-", "--json", input=report)
    assert result["verdict"]["answer"] != "unknown"
    assert ("gc-cost" in [finding["id"] for finding in result["findings"]]) == costly


def test_too_little_evidence_is_no_acquittal(tidemark, any_ruby):
    few = json.loads((FIXTURES / "gc/r31-json-generate.json").read_text())[:3]
    result = tidemark.json("findings", "-", "--json", input=json.dumps(few))
    assert (result["verdict"]["answer"], result["nothing_to_fix"]) == ("unknown", False)
    assert "No findings" in tidemark.run("findings", "-", input=json.dumps(few)).stdout
    for flags in (["--no-gc-data"], ["--initial", "off", "--collect", "Absent#method"]):
        result = findings(tidemark, any_ruby, PROGRAMS / "explicit.rb", *flags)
        assert (result["verdict"]["answer"], result["nothing_to_fix"]) == ("unknown", False)
