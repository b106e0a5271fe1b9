"""`requests`, and the findings on requests, for sessions whose every figure is chosen."""

import pytest

from support import findings
from support.made_session import (BLOCKED, COLLECTOR, DESCHEDULED, GC, GVL, JOB, RUNNING, WAITING,
                                  WEB, MadeSession)
from support.places import EXAMPLE, FIXTURES

SHOW = ("Shop#show", "shop.rb", 4)
HTTP = [("Rates#fetch", "rates.rb", 9), ("Net::HTTP.get", "/usr/lib/ruby/3.4.0/net/http.rb", 80),
        ("IO#wait_readable", "", 0)]
FIND = "SELECT * FROM users WHERE id = ?"


class Server:
    """Serves one request after another, each a list of steps: state, seconds, frames, query."""

    def __init__(self, tidemark, **options):
        self.tidemark = tidemark
        self.made = MadeSession(**options)
        self.thread = self.made.thread("worker")
        self.now = 1.0

    def serve(self, *steps, label="Shop#show", kind=WEB, allocations=100):
        made = self.made
        request = made.begin(self.thread, label, self.now, kind)
        times = {}
        for state, seconds, frames, query in [step(RUNNING, 0.01), *steps]:
            made.sample(made.stack(self.thread, SHOW, *frames), self.now, seconds, state, request)
            if query:
                made.query(request, query, self.now, seconds, made.stack(0, SHOW, *frames))
            times[state] = times.get(state, 0) + seconds
            self.now += seconds
        made.end(request, times, allocations)
        self.now += 0.001

    def serve_with_spikes(self, *steps):
        for number in range(100):
            self.serve(*(steps if number % 10 == 5 else ()))
        return self

    @property
    def path(self):
        return self.made.write(self.tidemark.folder / "made.tidemark")

    def requests(self, *flags):
        return self.tidemark.json("requests", self.path, "--json", *flags)

    def group(self):
        return self.requests()["groups"][0]

    def findings(self):
        return findings.read(self.tidemark, self.path)


def step(state, seconds, frames=(), query=None):
    return state, seconds, frames, query


def test_groups_have_their_figures_and_the_busiest_comes_first(tidemark):
    server = Server(tidemark)
    for number in range(1, 101):
        server.serve(step(BLOCKED, number / 1000, query=FIND), allocations=number)
        server.serve(label="Shop#show", kind=JOB)
    web, job = server.requests()["groups"]
    assert (web["kind"], web["count"], job["kind"], job["count"]) == ("web", 100, "job", 100)
    assert web["latency_ms"] == pytest.approx(
        {"total": 6050, "p50": 60, "p95": 105, "p99": 109, "max": 110})
    assert web["shares"] == pytest.approx({
        "running": 1000 / 6050, "gc": 0, "descheduled": 0,
        "waiting": 5050 / 6050, "blocked": 5050 / 6050, "gvl": 0})
    assert web["slowest_shares"]["blocked"] == pytest.approx(95.5 / 105.5)
    assert (web["allocations"], web["queries"]) == (50.5, 1)
    assert web["query_time_ms"] == pytest.approx(50.5)


@pytest.mark.parametrize("state, cause", [
    (RUNNING, "running"), (GC, "gc"), (GVL, "gvl"), (BLOCKED, "blocked"),
    (DESCHEDULED, "descheduled"),
])
def test_the_cause_explains_the_delay_and_not_the_whole(tidemark, state, cause):
    server = Server(tidemark)
    usual = step(RUNNING if state == BLOCKED else BLOCKED, 0.1)
    for number in range(200):
        server.serve(usual, *([step(state, 0.06)] if number % 50 == 9 else []))
    assert (server.group()["cause"], server.group()["has_tail"]) == (cause, True)
    verdict = server.findings().json["verdict"]
    assert (verdict["label"], verdict["collector"]) == ("Shop#show", None)
    assert (verdict["cause"], verdict["answer"]) == (cause, "gc" if state == GC else "not-gc")


def test_without_a_tail_the_cause_is_where_most_time_goes(tidemark):
    server = Server(tidemark)
    for number in range(50):
        server.serve(step(BLOCKED, 0.1, HTTP), step(GC, number / 10000))
    group = server.group()
    assert (group["cause"], group["has_tail"]) == ("blocked", False)
    assert "Rates#fetch (rates.rb:9)" in group["verdict"]["text"]


def test_waiting_does_not_split_on_ruby_3_1(tidemark):
    result = Server(tidemark, ruby="3.1.2").serve_with_spikes(step(WAITING, 0.1)).requests()
    group = result["groups"][0]
    assert (group["cause"], group["shares"]["gvl"], group["shares"]["blocked"]) == (
        "waiting", None, None)
    assert "Ruby 3.1" in result["notes"][0]


def test_the_programs_own_line_is_named_with_the_call_beneath_it(tidemark):
    server = Server(tidemark).serve_with_spikes(step(BLOCKED, 0.2, HTTP))
    line, = server.group()["by_line"]
    assert [line[key] for key in ("method", "line", "calls", "leaf", "state")] == [
        "Rates#fetch", 9, "Net::HTTP.get", "IO#wait_readable", "blocked"]
    assert (line["slowest_ms"], line["median_ms"]) == pytest.approx((200, 0))
    assert "rates.rb:9" in tidemark.run("requests", server.path, "--request", "Shop#show").stdout
    result = server.findings().json
    assert "rates.rb:9" in result["verdict"]["text"] and not result["nothing_to_fix"]
    assert "3.00 s of wall time and 1.00 s of CPU time" in result["verdict"]["text"]


def test_a_line_within_the_sampling_error_is_not_named(tidemark):
    server = Server(tidemark)
    for number in range(5):
        server.serve(*([step(BLOCKED, 0.02), step(RUNNING, 0.001, HTTP)] if number == 3 else []))
    assert [line["method"] for line in server.group()["by_line"]] == ["Shop#show"]


def test_a_slow_query_is_named_with_its_line(tidemark):
    group = Server(tidemark).serve_with_spikes(step(BLOCKED, 0.2, HTTP[:1], FIND)).group()
    query, = group["by_query"]
    assert (query["text"], query["line"], query["slowest_count"], query["median_count"]) == (
        FIND, 9, 1, 0)
    assert "queries" in group["verdict"]["title"] and FIND in group["verdict"]["text"]


@pytest.mark.parametrize("allocations, cause", [(500_000, "blocked"), (100, "running")])
def test_a_first_request_that_loads_code_is_not_the_cause(tidemark, allocations, cause):
    server = Server(tidemark)
    server.serve(step(RUNNING, 5), allocations=allocations)
    group = server.serve_with_spikes(step(BLOCKED, 0.1)).group()
    assert (group["cause"], group["count"]) == (cause, 101)
    assert group["latency_ms"]["max"] == pytest.approx(5010)
    assert ("warm-up" in group["verdict"]["text"]) == (cause == "blocked")


def test_unfinished_and_uncollected_requests_are_left_out_and_counted(tidemark):
    server = Server(tidemark)
    server.serve()
    server.made.request(server.thread, "Shop#show", 2, {RUNNING: 0.5}, uncollected=True)
    server.made.begin(server.thread, "Shop#show", 3)
    result = server.requests()
    assert result["groups"][0]["count"] == 1
    assert [note[:9] for note in result["notes"]] == ["1 request", "1 uncolle"]
    assert server.requests("--all")["groups"][0]["count"] == 2
    assert server.requests("--all", "--from", 1.5)["groups"][0]["latency_ms"]["total"] == 500


def test_a_request_inside_another_does_not_count_twice_in_the_sum(tidemark):
    server = Server(tidemark, collectors=["Cart#*"])
    outer = server.made.begin(server.thread, "Shop#show", 1)
    inner = server.made.begin(server.thread, "Cart#sum", 1.5, COLLECTOR, outer)
    server.made.end(inner, {RUNNING: 1})
    server.made.end(outer, {RUNNING: 2})
    assert "requests took 2.00 s" in tidemark.run("requests", server.path).stdout


def test_an_older_session_has_only_gcs_share(tidemark):
    old = FIXTURES / "released/sample.tidemark"
    groups = {group["label"]: group for group in tidemark.json("requests", old, "--json")["groups"]}
    calls = tidemark.json("stats", old, "--json")["slow_calls"][0]
    shares = groups[calls["name"]]["shares"]
    assert shares.pop("gc") == pytest.approx(calls["gc_share"], abs=1e-5)
    assert set(shares.values()) == {None}


@pytest.mark.parametrize("looked, reason", [(True, "No request was seen"),
                                            (False, "--no-requests")])
def test_a_recording_without_requests_says_why(tidemark, looked, reason):
    server = Server(tidemark, requests=looked)
    server.made.states(server.thread, 0, {RUNNING: 1})
    assert server.requests()["groups"] == [] and reason in server.requests()["notes"][0]


@pytest.mark.parametrize("file, reason", [
    ("gc/r31-json-generate.json", "Imported data"),
    ("findings/version-1-healthy.tidemark", "earlier Tidemark"),
])
def test_other_files_without_requests_say_why(tidemark, file, reason):
    assert reason in tidemark.run("requests", FIXTURES / file).stdout


@pytest.mark.parametrize("typed", ["handle", "Shop::Servr#handle"])
def test_an_unknown_label_gets_a_suggestion(tidemark, typed):
    error = tidemark.run("requests", EXAMPLE, "--request", typed, status=2).stderr
    assert "The nearest is “Shop::Server#handle”" in error


def test_extra_queries_are_in_the_verdict_and_lead_the_findings(tidemark):
    server = Server(tidemark)
    for number in range(8):
        server.made.gc(server.thread, [(number / 10, 0.06)])
    server.serve_with_spikes(*[step(RUNNING, 0.0001, HTTP[:1], FIND)] * 40,
                             step(RUNNING, 0.05, HTTP[:1]), step(DESCHEDULED, 0.02))
    result = server.findings().json
    assert "made 40 queries on average, against 0" in result["verdict"]["text"]
    assert "On average they spent 54.0 ms in Rates#fetch (rates.rb:9)" in result["verdict"]["text"]
    assert server.group()["by_line"][0]["slowest_ms"] == pytest.approx(54)
    first, *others = result["findings"]
    assert first["id"] == "repeated-queries" and others


def test_a_label_stays_text_in_the_terminal(tidemark):
    server = Server(tidemark)
    server.serve(label="GET /%s'\x1b[2J")
    output = tidemark.run("requests", server.path).stdout
    assert "\x1b" not in output and r"--request 'GET /%s'\''\x1B[2J'" in output


def test_repeated_queries_are_named_with_their_endpoint_and_line(tidemark):
    server = Server(tidemark)
    for _ in range(10):
        server.serve(*[step(BLOCKED, 0.001, HTTP[:1], FIND), step(BLOCKED, 0.001, query="COMMIT")]
                     * 25, label="Shop#index")
        server.serve(step(BLOCKED, 0.001, query=FIND))
    text = server.findings().by_id["repeated-queries"]["text"]
    assert f"Shop#index makes the query “{FIND}” 25 times a request, for 25.0 ms" in text
    assert "rates.rb:9" in text and "COMMIT" not in text and "Shop#show" not in text


@pytest.mark.parametrize("queries, seconds", [
    ([FIND] * 4, 0.01), ([FIND] * 8, 0.00001), (["BEGIN", "COMMIT"] * 30, 0.001),
    ([f"SELECT * FROM table{n}" for n in range(30)], 0.001), (["(other queries)"] * 30, 0.001),
], ids=["few", "cheap", "transactions", "different", "overflow"])
def test_other_queries_are_no_finding(tidemark, queries, seconds):
    server = Server(tidemark)
    for _ in range(10):
        server.serve(*[step(BLOCKED, seconds, query=query) for query in queries])
    assert "repeated-queries" not in server.findings().by_id


@pytest.mark.parametrize("leaf, always_busy, is_raised", [
    ("IO#read", False, True), ("IO#read", True, False), ("Thread#value", False, False),
])
def test_contention_on_ruby_3_1_needs_sound_evidence(tidemark, leaf, always_busy, is_raised):
    server = Server(tidemark, ruby="3.1.2")
    hog = server.made.stack(server.made.thread("jobs"), ("Mailer#render", "mailer.rb", 7))
    for number in range(100):
        wait = 0.1 if number % 10 == 5 else 0.002
        if always_busy or wait == 0.1:
            server.made.sample(hog, server.now + 0.01, wait, RUNNING)
        server.serve(step(WAITING, wait, [(leaf, "", 0)]))
    result = server.findings()
    assert "Mailer#render" in result.json["verdict"]["text"]
    assert ("gvl-contention" in result.by_id) == is_raised


def test_waiting_in_the_middle_of_ruby_code_is_contention_on_ruby_3_1(tidemark):
    server = Server(tidemark, ruby="3.1.2")
    hog = server.made.stack(server.made.thread("jobs"), ("Mailer#render", "mailer.rb", 7))
    for _ in range(20):
        server.made.sample(hog, server.now + 0.01, 0.09, RUNNING)
        server.serve(step(WAITING, 0.09))
    text = server.findings().by_id["gvl-contention"]["text"]
    assert "90.0% of their time" in text and "Mailer#render" in text


def test_a_middleware_is_not_blamed_for_the_framework_beneath_it(tidemark):
    server = Server(tidemark)
    gem = "/usr/lib/ruby/gems/3.4.0/gems/rails-7.1.0/lib/router.rb"
    below = [("Timer#call", "timer.rb", 3), ("Router#call", gem, 20)]
    server.serve_with_spikes(step(RUNNING, 0.1, [*below, ("Router#find", gem, 50)]),
                             step(RUNNING, 0.05, [*below, ("Cart#show", "cart.rb", 2)]))
    assert [line["method"] for line in server.group()["by_line"]] == ["Router#find", "Cart#show"]


def test_a_wait_for_a_lock_names_the_library_that_takes_it(tidemark):
    library = "/usr/lib/ruby/gems/3.4.0/gems/logger-1.6.0/lib/all.rb"
    frames = [("Rails::Engine#call", library, 2), ("Logger::LogDevice#write", library, 33),
              ("MonitorMixin#synchronize", library, 202), ("Monitor#synchronize", "", 0)]
    made = MadeSession()
    thread = made.thread()
    for now in range(10):
        request = made.begin(thread, "Shop#show", now)
        made.sample(made.stack(thread, *frames), now, 0.3, BLOCKED, request)
        made.end(request, {BLOCKED: 0.3})
    groups = tidemark.json("requests", made.write(tidemark.folder / "s.tidemark"), "--json")
    assert [(line["method"], line["line"]) for line in groups["groups"][0]["by_line"]] == [
        ("Logger::LogDevice#write", 33)]


def test_code_outside_a_request_is_not_its_line(tidemark):
    gem = "/usr/lib/ruby/gems/3.4.0/gems/rails-7.1.0/lib/all.rb"
    web = [("Driver#call", "load.rb", 42), ("Rack::MockRequest#request", gem, 1),
           ("Rails::Engine#call", gem, 2)]
    job = [*web, SHOW, ("ActiveJob::Execution#perform_now", gem, 3), ("Job#log", gem, 4)]
    made = MadeSession()
    thread = made.thread()
    for now in range(10):
        outer = made.begin(thread, "Shop#show", now)
        made.sample(made.stack(thread, *web, ("Router#find", gem, 5)), now, 0.3, RUNNING, outer)
        inner = made.begin(thread, "MailJob", now + 0.3, JOB, outer)
        made.sample(made.stack(thread, *job), now + 0.3, 0.2, RUNNING, inner)
        made.end(inner, {RUNNING: 0.2})
        made.end(outer, {RUNNING: 0.5})
    groups = tidemark.json("requests", made.write(tidemark.folder / "s.tidemark"), "--json")
    assert [[line["method"] for line in group["by_line"]] for group in groups["groups"]] == [
        ["Router#find", "Shop#show"], ["Job#log"]]


@pytest.mark.parametrize("ruby, wait, mode", [
    ("3.1.2", WAITING, "sample"), ("3.4.1", BLOCKED, "sample"), ("3.4.1", BLOCKED, "gc")])
def test_a_suspended_request_names_what_its_thread_ran(tidemark, ruby, wait, mode):
    made = MadeSession(ruby=ruby, mode=mode)
    thread = made.thread()
    for number in range(50):
        waiter = made.begin(thread, "GET /wait", number)
        if number % 5 == 2:
            hog = made.begin(thread, "GET /cpu", number + 0.01)
            if mode == "sample":
                made.sample(made.stack(thread, SHOW), number + 0.01, 0.08, RUNNING, hog)
            made.end(hog, {RUNNING: 0.08})
        made.end(waiter, {wait: 0.1 if number % 5 == 2 else 0.005})
    path = made.write(tidemark.folder / "fibers.tidemark")
    group, other = tidemark.json("requests", path, "--json")["groups"]
    fiber, = group["other_fibers"]
    assert (fiber["label"], fiber["share"]) == ("GET /cpu", pytest.approx(0.8))
    assert "other fibers" in group["verdict"]["title"] and other["other_fibers"] is None
    assert "For 80.0% of their wait" in group["verdict"]["text"]
    if mode == "sample":
        assert "Shop#show (shop.rb:4) for GET /cpu" in group["verdict"]["text"]
        advice = tidemark.run("requests", path, "--request", "GET /wait").stdout
        assert "--request 'GET /cpu' --state all --merge-threads --lines --sort self" in advice
        report = tidemark.run("report", path, "--request", "GET /wait")
        assert "a suspended fiber has no samples" in report.stdout + report.stderr


def test_a_run_without_requests_tells_the_states_of_its_busy_threads(tidemark):
    server = Server(tidemark)
    server.made.states(server.thread, 0, {RUNNING: 3, BLOCKED: 1})
    server.made.states(server.made.thread("timer"), 0, {RUNNING: 0.001, BLOCKED: 3.999})
    result = server.findings()
    assert "75.0% running, 25.0% blocked" in result.json["verdict"]["text"]
    assert "gvl-contention" not in result.by_id
