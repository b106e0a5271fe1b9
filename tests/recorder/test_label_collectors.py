"""The collector rules, for rows that name a label. As in test_collector_rules.py, a probe's GC
shows the state, and the probes whose names begin with "on" must be the collected ones."""

import re

import pytest

from support.listed_requests import STAND_INS, by_label, listed
from support.recorded import (MODES, PAUSE, PROBE, collector_calls, collector_flags, methods,
                              probed_states)

SHOW = "request:ShopController#show"


def check(tidemark, ruby, source, names, calls, *flags):
    program = tidemark.write(STAND_INS + PROBE + source)
    result = tidemark.record([ruby, "--disable-gems", program], *collector_flags(*names), *flags)
    seen = probed_states(tidemark, result)
    assert seen and seen == [(label, label.startswith("on")) for label, _ in seen]
    assert list(collector_calls(tidemark, result.session).values()) == calls
    return result


@pytest.mark.parametrize("mode", MODES)
def test_nesting_exits_threads_fibers_and_forks(tidemark, ruby, mode):
    result = check(tidemark, ruby, """
        def quiet = yield
        def loud = yield
        def deeper = deeper
        def inside = sleep(0.02)
        def outside = sleep(0.02)
        web(:show, before: -> { probe :off_unrouted }) do
          probe :on_named
          inside
          quiet { probe :off_quiet; outside; loud { probe :on_loud } }
          job(:Mail) { probe :off_job }
          Thread.new { probe :off_thread }.join
          Enumerator.new { |items| probe :on_fiber; items << 1 }.next
          Process.wait(fork { probe :on_child })
          probe :on_back
        end
        web(:list) { probe :off_other; outside }
        web(:show, around: :quiet) { probe :on_inside_quiet }
        web(:health, around: :loud) { probe :off_inside_loud }
        (web(:show) { raise "x" } rescue probe :off_raise)
        catch(:out) { web(:show) { throw :out } }
        probe :off_throw
        begin; web(:show) { deeper }; rescue SystemStackError; probe :off_overflow; end
        Fiber.new { web(:show) { Fiber.yield } }.resume
        probe :off_suspended
        """, [SHOW, "-request:Mail", "-request:*#health", "-quiet", "loud"], [6, 1, 1, 2, 2],
        "--initial", "off", "--mode", mode)
    groups = by_label(listed(result.session))
    assert {label: [row["uncollected"] for row in rows] for label, rows in groups.items()} == {
        "ShopController#show": [False] * 6, "ShopController#list": [True], "Mail": [True],
        "ShopController#health": [True], "Object#loud": [False] * 2}
    if mode != "gc":
        found = methods(tidemark, result.session)
        assert "Object#inside" in found and "Object#outside" not in found


def test_the_last_row_wins_and_a_near_miss_is_named(tidemark, any_ruby):
    result = check(tidemark, any_ruby, """
        web(:show) { probe :on_show }
        web(:list) { probe :off_list }
        job(:Mail) { probe :on_job }
        """, ["-request:ShopController#list", "-request:Shop*", SHOW, "request:ShopControler#list"],
        [0, 1, 1, 0])
    warnings = " ".join(result.stderr.split())
    assert warnings.count("never matched") == 1
    assert "The nearest name is request:ShopController#list." in warnings


def test_without_requests_a_label_cannot_match(tidemark, any_ruby):
    result = check(tidemark, any_ruby, "web(:show) { probe :off_show }", [SHOW], [0],
                   "--initial", "off", "--no-requests")
    warnings = " ".join(result.stderr.split())
    assert "requests were not looked for" in warnings and "Nothing will be collected" in warnings


def test_nothing_counts_while_paused(tidemark, any_ruby):
    result = check(tidemark, any_ruby, PAUSE + """
        pause(1)
        web(:show) { probe :off_paused; pause(0); query("SELECT a"); probe :on_resumed }
        web(:show) { query("SELECT b") }
        """, [SHOW], [1], "--initial", "off")
    listing = listed(result.session)
    assert len(listing["requests"]) == 1
    assert [query["label"] for query in listing["queries"]] == ["SELECT b"]


def test_the_time_before_the_label_is_said_to_have_no_stacks(tidemark, any_ruby):
    program = tidemark.write(STAND_INS + """
        def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        start = labelled = nil
        web(:show, before: -> { start = now; sleep 0.1 }) { labelled = now; sleep 0.2 }
        print 100 * (labelled - start) / (now - start)""")
    for initial in ("off", "on"):
        run = tidemark.record([any_ruby, program], "--initial", initial, "--collect", SHOW)
        for command in ("report", "requests"):
            shown = tidemark.run(command, run.session, "--request", "ShopController#show")
            text = " ".join((shown.stdout + shown.stderr).split())
            shares = re.findall(r"([\d.]+)% of [a-z ]+’ time has no stacks", text)
            truth = [pytest.approx(float(run.stdout), abs=10)] if initial == "off" else []
            assert list(map(float, shares)) == truth
