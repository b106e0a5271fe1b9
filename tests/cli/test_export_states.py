"""States, requests and queries in the exports, and Vernier's states on their way in."""

import collections
import json
import re

import pytest

from cli.test_export import export, firefox_profiler  # noqa: F401
from support import vernier
from support.made_session import BLOCKED, GVL, JOB, RUNNING, MadeSession
from support.places import CASES
from support.profiles import methods_by_name, need, output_of

QUERY = 'SELECT "<b>" WHERE id = ?'


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """Two requests overlap on one thread, as on fibers. A second thread has no samples."""
    made = MadeSession(allocations=True)
    main, idle = made.thread(), made.thread("idle")
    first = made.begin(main, "GET /a", 0)
    inner = made.begin(main, "MailJob", 0, JOB, first)
    second = made.begin(main, "GET /b", 3)
    for line, start, seconds, state, request in [
            (2, 0, 1, RUNNING, inner), (3, 1, 2, BLOCKED, first), (3, 3, 4, GVL, second),
            (3, 7, 8, RUNNING, None)]:
        made.sample(made.stack(main, ("App#call", "app.rb", line)), start, seconds, state, request)
    made.allocation(made.stack(main, ("App#call", "app.rb", 2)), 0.5, request=inner)
    made.end(inner, {RUNNING: 1})
    made.query(first, QUERY, 1, 2)
    made.query(second, "SELECT 2", 3.5, 1)
    made.end(first, {RUNNING: 1, BLOCKED: 3})
    made.end(second, {GVL: 4})
    made.states(main, 0, {RUNNING: 1, BLOCKED: 2})
    made.states(main, 3, {GVL: 4})
    made.states(main, 7, {RUNNING: 8})
    made.states(idle, 0, {BLOCKED: 15})
    return made.write(tmp_path_factory.mktemp("states") / "made.tidemark")


def spans(tidemark, file, *flags):
    """Seconds by track and nested names. An async track is called by its id."""
    events = json.loads(export(tidemark, file, "chrome", *flags).read_text())["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events
             if event["name"] == "thread_name"}
    events = [event for event in events if event["cat"] in ("state", "request", "query")]
    in_order = [event for event in events if event["ph"] in "BE"] + sorted(
        (event for event in events if event["ph"] in "be"), key=lambda event: event["ts"])
    stacks, clocks = collections.defaultdict(list), collections.defaultdict(float)
    seconds = collections.Counter()
    for event in in_order:
        track = event.get("id") or names[event["tid"]]
        assert event["ts"] >= clocks[track], "slices on a track must nest"
        clocks[track] = event["ts"]
        if event["ph"] in "Bb":
            stacks[track].append(event)
            continue
        path = track, *(outer["name"] for outer in stacks[track])
        assert path[-1] == event["name"]
        seconds[path] += (event["ts"] - stacks[track].pop()["ts"]) / 1e6
    assert not any(stacks.values())
    return seconds


def test_chrome(tidemark, session):
    assert spans(tidemark, session) == {
        ("main (states)", "Running"): 9, ("main (states)", "Blocked"): 2,
        ("main (states)", "Waiting for the GVL"): 4, ("idle (states)", "Blocked"): 15,
        ("main (requests)", "GET /a"): 4, ("main (requests)", "GET /a", "MailJob"): 1,
        ("main (requests)", "GET /a", QUERY): 2, (3, "GET /b"): 4, (3, "GET /b", "SELECT 2"): 1}
    assert spans(tidemark, session, "--from", 6, "--to", 8, "--thread", "main") == {
        ("main (states)", "Waiting for the GVL"): 1, ("main (states)", "Running"): 1,
        ("main (requests)", "GET /b"): 4}


def test_firefox(tidemark, session, firefox_profiler):  # noqa: F811
    path = export(tidemark, session, "firefox")
    profile = json.loads(path.read_text())
    main, idle = profile["threads"]
    milliseconds = collections.Counter()
    for stack, weight in zip(main["samples"]["stack"], main["samples"]["weight"]):
        category = main["frameTable"]["category"][main["stackTable"]["frame"][stack]]
        milliseconds[profile["meta"]["categories"][category]["name"]] += weight
    assert milliseconds == {"Application": 9000, "Blocked": 2000, "Waiting for the GVL": 4000}
    assert idle["markers"]["length"] == 1
    assert QUERY in [data.get("text") for data in main["markers"]["data"]]

    found = firefox_profiler(export(tidemark, session, "firefox", "--thread", "main"),
                             "thread", "markers")
    assert {kind["markerName"]: kind["count"] for kind in found["byType"]} == {
        "Running": 2, "Blocked": 1, "Waiting for the GVL": 1, "GET /a": 1, "GET /b": 1,
        "MailJob": 1, "Query": 2}


def test_pprof(tidemark, session):
    path = export(tidemark, session, "pprof")

    def own(*flags):
        text = output_of(need("go"), "tool", "pprof", "-top", "-lines", *flags, path)
        rows = re.findall(r"^ *([1-9]\d*)\S* +\S+% +\S+% +\S+ +\S+% +(.+)$", text, re.M)
        return {name: int(value) for value, name in rows}

    assert own("-unit=s", "-tagfocus=state=running") == {
        "App#call app.rb:3": 8, "App#call app.rb:2": 1}
    assert own("-unit=s", "-tagfocus=request=GET") == {
        "(waiting for the GVL)": 4, "App#call app.rb:3": 2}
    assert own("-sample_index=alloc_objects", "-tagfocus=request=MailJob") == {
        "App#call app.rb:2": 256}


@pytest.mark.parametrize("name", ["3.4-spikes-gc", "4.0-sorts", "linux", "microsecond"])
def test_verniers_markers_are_its_states(tidemark, name):
    path = CASES / f"files/vernier-{name}.json"
    thread, = json.loads(path.read_text())["threads"]
    table = thread["markers"]
    markers = [(thread["stringArray"][text], start / 1e3, (end or start) / 1e3)
               for text, start, end in zip(table["name"], table["startTime"], table["endTime"])]
    marked = collections.Counter()
    for text, start, end in markers:
        marked[text] += end - start
    last_stall = max(end for text, _, end in markers if text == "Thread Stalled")
    unmarked = max(thread["samples"]["time"][-1] / 1e3, *(end for *_, end in markers)) - last_stall

    found = collections.Counter({path[1]: time for path, time in spans(tidemark, path).items()})
    assert found["Blocked"] == pytest.approx(marked["Thread Suspended"], abs=1e-5)
    assert found["Waiting for the GVL"] == pytest.approx(marked["Thread Stalled"], abs=1e-5)
    assert found["Stalled by GC"] == pytest.approx(marked["GC pause"], abs=2e-3)
    assert found["Running"] + found["Stalled by GC"] == pytest.approx(
        marked["Thread Running"] + unmarked, abs=1e-5)


def test_verniers_categories_are_its_samples_states(tidemark):
    profile = vernier.profile("per-thread")
    profile["meta"]["categories"] = [{"name": name} for name in ("Ruby", "Idle", "Stalled")]
    profile["threads"][0]["stackTable"]["category"] = [0, 2, 1]
    path = tidemark.write(json.dumps(profile))

    def own(state):
        methods = methods_by_name(tidemark, path, "--state", state)
        return {name: row["self_time"] for name, row in methods.items() if row["self_time"]}

    assert own("running") == {"<main>": 3}
    assert own("blocked") == {"Array#sum": 5}
    assert own("gvl") == {"(waiting for the GVL)": 2}
