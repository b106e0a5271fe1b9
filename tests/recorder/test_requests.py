"""Requests' figures against what the program measured, on threads and fibers, at every exit."""

import json
from collections import Counter

import pytest

from support import chunks, released
from support.listed_requests import STAND_INS, STATES, by_label, listed
from support.recorded import MODES

CLOCKS = """
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
def spin(seconds) = (stop = cpu + seconds; nil while cpu < stop)
def make(n) = (Object.new while (n -= 1) >= 0)
"""

# It starts a task at once, from inside whichever fiber asks for that.
SCHEDULER = """
class Scheduler
  def initialize = @due = {}
  def fiber(&task) = Fiber.new(blocking: false, &task).tap(&:resume)
  def kernel_sleep(seconds) = (@due[Fiber.current] = now + seconds; Fiber.yield)
  def block(*) = raise
  def unblock(*) = raise
  def io_wait(*) = raise
  def fiber_interrupt(*) = raise
  def close
    until @due.empty?
      fiber, time = @due.min_by(&:last)
      sleep([time - now, 0].max)
      @due.delete(fiber)
      fiber.resume
    end
  end
end
"""


def record(tidemark, ruby, source, *flags):
    program = tidemark.write(STAND_INS + CLOCKS + source)
    return tidemark.record([ruby, "--disable-gems", *ruby.yjit_flags, program], *flags)


def least(requests, key):
    """The first call of a method makes a few objects for Ruby's caches."""
    return min(request[key] for request in requests)


def test_threads_keep_their_objects_time_and_samples_apart(tidemark, ruby):
    result = record(tidemark, ruby, """
        class BaseController
          def show(n) = (make(n); sleep 0.001; Thread.pass; make(n); work)
        end
        class SmallController < BaseController; def work = small; end
        class LargeController < BaseController; def work = large; end
        def small = sleep(0.002)
        def large = spin(0.003)
        def idle = sleep(0.002)
        threads = { SmallController => 10, LargeController => 10_000 }.map do |kind, n|
          Thread.new do
            Array.new(20) do
              idle
              controller = kind.new
              start, used = now, cpu
              controller.show(n)
              [now - start, cpu - used]
            end
          end
        end
        noise = Thread.new { loop { make(500); Thread.pass } }
        p threads.map(&:value)
        noise.kill.join
        """, "--collect", "*Controller#show", "--no-requests", "--allocations")
    listing = listed(result.session)
    groups = by_label(listing)
    small, large = (groups.pop(f"{name}Controller#show") for name in ("Small", "Large"))
    assert not groups and not listing["looked_for"]
    for requests, objects, told in zip((small, large), (20, 20_000), json.loads(result.stdout)):
        assert len(requests) == 20
        assert [request["allocations"] for request in requests[2:]] == pytest.approx(
            [objects] * 18, abs=2 if ruby.version < (3, 2) else 0)
        for request, (wall, used) in zip(requests, told):
            assert request["duration"] <= wall
            assert request["running"] <= used + 0.0005
            assert sum(request[state] for state in STATES[1:]) == pytest.approx(
                request["duration"], abs=0.0005)
            assert request["query_time"] is None
    assert least(large, "running") > 0.0025

    labels = {0: None} | {request["id"]: request["label"] for request in listing["requests"]}
    tags = {(method, labels[sample["request"]])
            for sample in listing["samples"] + listing["allocation_samples"]
            for method in {"Object#small", "Object#large", "Object#idle"} & set(sample["stack"])}
    assert tags == {("Object#small", "SmallController#show"),
                    ("Object#large", "LargeController#show"), ("Object#idle", None)}
    sampled = sum(sample["weight"] for sample in listing["allocation_samples"]
                  if labels[sample["request"]] == "LargeController#show")
    assert sampled == pytest.approx(400_000, rel=0.15)


def test_fibers_keep_their_requests_apart(tidemark, ruby):
    result = record(tidemark, ruby, SCHEDULER + """
        def other_work = (make(50_000); spin(0.03))
        def pull = (make(1000); query("SELECT 1"))
        Fiber.set_scheduler(Scheduler.new)
        Fiber.schedule do
          job(:Waiter) do
            Fiber.schedule { job(:Worker) { other_work; sleep 0.001; other_work } }
            Fiber.schedule { other_work }
            Enumerator.new { |items| pull; items << 1 }.next
            sleep 0.05
          end
        end
        """)
    listing = listed(result.session)
    (waiter,), (worker,) = (by_label(listing)[label] for label in ("Waiter", "Worker"))
    assert waiter["parent"] == worker["parent"] == 0
    assert 100_000 <= worker["allocations"] < 100_100
    assert 1000 <= waiter["allocations"] < 1200
    assert waiter["running"] < 0.02 and worker["running"] > 0.055
    assert waiter["blocked"] > 0.11
    assert [query["request"] for query in listing["queries"]] == [waiter["id"]]
    tags = {sample["request"] for sample in listing["samples"]
            if "Object#other_work" in sample["stack"]}
    assert tags == {0, worker["id"]}


def test_every_exit_ends_a_request(tidemark, ruby):
    result = record(tidemark, ruby, """
        def deeper = deeper
        (job(:Raises) { raise "x" } rescue nil)
        catch(:out) { job(:Throws) { throw :out } }
        ready = Queue.new
        thread = Thread.new { job(:Killed) { ready << 1; sleep } }
        ready.pop
        thread.kill.join
        begin; job(:Overflows) { deeper }; rescue SystemStackError; end
        Fiber.new { job(:Abandoned) { Fiber.yield } }.resume
        job(:Forks) { Process.wait(fork { query("1"); job(:InChild) { query("SELECT a") } }) }
        job(:Outer) { job(:Inner) { query("SELECT b") } }
        job(:Exits) { exit! 0 }
        """)
    listing = listed(result.session)
    assert len(listing["requests"]) == 10
    found = {label: request for label, (request,) in by_label(listing).items()}
    # Whether Ruby announces the return from an overflow depends on where that struck.
    unfinished = {label for label, request in found.items() if request["unfinished"]}
    assert unfinished - {"Overflows"} == {"Abandoned", "Exits"}
    assert found["Exits"]["allocations"] is None
    assert {label: request["parent"] for label, request in found.items() if request["parent"]} == {
        "Inner": found["Outer"]["id"]}
    assert {label for label, request in found.items() if request["process"]} == {"InChild"}
    assert {label for label, request in found.items() if request["n_queries"]} == {
        "InChild", "Outer", "Inner"}
    assert [query["label"] for query in listing["queries"]] == ["SELECT a", "SELECT b"]


@pytest.mark.parametrize("mode", MODES)
def test_chunks_ranges_and_snapshots_agree(tidemark, any_ruby, mode):
    tidemark.env |= {"TIDEMARK_CHUNK_SECONDS": "0.1", "TIDEMARK_TEST_TABLE_SIZE": "200"}
    result = record(tidemark, any_ruby, """
        def find(depth) = depth.zero? ? query("SELECT a FROM b") : find(depth - 1)
        def audit = yield
        slow = Thread.new { sleep 0.2; web(:list, before: -> { sleep 0.5 }) { sleep 0.4 } }
        150.times do |n|
          eval("def step#{n} = find(#{n % 7})")
          web(:show) { audit { send("step#{n}") }; sleep 0.008 }
        end
        slow.join
        """, "--mode", mode, "--collect", "audit", "--collect", "request:GET (no action)")
    whole = listed(result.session)
    groups = by_label(whole)
    assert {label: len(rows) for label, rows in groups.items()} == {
        "ShopController#show": 150, "Object#audit": 150, "ShopController#list": 1}
    assert [row["calls"] for row in tidemark.summary(result.session)["collectors"]] == [150, 0]
    assert [row["parent"] for row in groups["Object#audit"]] == [
        row["id"] for row in groups["ShopController#show"]]
    assert [(query["request"], query["stack"].count("Object#find")) for query in whole["queries"]
            ] == [(row["id"], n % 7 + 1) for n, row in enumerate(groups["Object#audit"])]
    assert listed(result.session, "steps") == whole

    def figures(rows):
        return Counter((row["label"], row["start"], row["duration"], row["n_queries"])
                       for row in rows if not row["unfinished"])

    start = groups["ShopController#list"][0]["start"]
    ranged = listed(result.session, start - 0.01, start + 0.01)
    assert figures(groups["ShopController#list"]) <= figures(ranged["requests"])

    in_parts = Counter()
    pieces = chunks.split(result.session.read_bytes())
    for piece in pieces:
        (path := tidemark.folder / "part.tidemark").write_bytes(piece)
        part = listed(path)
        in_parts += figures(part["requests"])
        assert {query["label"] for query in part["queries"]} <= {"SELECT a FROM b"}
    assert len(pieces) > 2 and in_parts <= figures(whole["requests"])
    assert in_parts.total() >= 301 - 6 * len(pieces)


def test_limits_are_told_and_keep_totals_whole(tidemark, any_ruby):
    result = record(tidemark, any_ruby, """
        job(:Long) { query("SELECT #{'é, ' * 900}z FROM t") }
        job(:Many) { 10_050.times { query("SELECT 1") } }
        ("caaaa".."czzzz").first(21_000).each_slice(7000) do |columns|
          job(:Varied) { columns.each { query("SELECT #{_1}") } }
        end
        5010.times { job(:"Job#{_1}") {} }
        """, "--mode", "gc")
    groups = {group["label"]: group
              for group in tidemark.json("requests", result.session, "--json")["groups"]}
    assert groups["Many"]["queries"] == 10_050
    assert groups["(other labels)"]["count"] == 13
    for words in ("different labels", "different queries", "Queries affected: 50."):
        assert words in " ".join(result.stderr.split())
    texts = Counter(query["label"] for query in listed(result.session)["queries"])
    assert texts["SELECT ?"] == 10_000 and texts["(other queries)"] == 1002
    assert not any("\ufffd" in text for text in texts)


def test_an_earlier_session_has_its_calls_as_requests(tidemark):
    released.install(tidemark)
    session = tidemark.folder / "gc.tidemark"
    listing = listed(session)
    # Each of the 72 calls that the session counts for checkout is half of a recursion.
    assert {label: len(rows) for label, rows in by_label(listing).items()} == {
        "Shop#checkout": 36, "Shop#wait": 1}
    assert not listing["looked_for"]
    for request in listing["requests"]:
        assert request["unknown"] == pytest.approx(request["duration"])
        assert request["allocations"] is request["query_time"] is None
