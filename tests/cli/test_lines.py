"""`report --lines`, on a session with chosen figures and on other profilers' files."""

import json

import pytest

from support import vernier
from support.made_session import BLOCKED, GVL, RUNNING, MadeSession
from support.places import CASES, FIXTURES


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    made = MadeSession(allocations=True)
    main = made.thread()
    top, down = ("(top)", "app.rb", 30), ("Tree#down", "app.rb", 5)
    request = made.begin(main, "GET /", 7)
    for frames, start, seconds, state, inside in [
        ([down, down, ("Tree#down", "app.rb", 4)], 0, 1, RUNNING, None),
        ([down, ("Tree#down", "app.rb", 4), ("Array#sum", "", 0)], 1, 2, RUNNING, None),
        ([down, ("Gem#<b>", "/gems/a.rb", 9)], 3, 4, BLOCKED, None),
        ([down], 7, 8, GVL, request),
        ([], 15, 16, RUNNING, None),
    ]:
        made.sample(made.stack(main, top, *frames), start, seconds, state, inside)
    made.end(request, {GVL: 8})
    made.allocation(made.stack(main, top, down, ("Tree#down", "app.rb", 4)), 0.5)
    for number, line in enumerate([4, 5, 6]):
        made.gc(main, [(40 + number, 0.01)], trigger=made.stack(0, ("Tree#down", "app.rb", line)))
    return made.write(tmp_path_factory.mktemp("lines") / "made.tidemark")


def lines(tidemark, file, *flags):
    """(total, self) by file and line, or by name where there is no line."""
    report = tidemark.json("report", file, "--lines", "-f", "json", "--merge-threads", *flags)
    return {f"{row['file']}:{row['line']}" if row["line"] else row["method"]:
            (row["total_time"], row["self_time"]) for row in report["thread_profiles"][0]["lines"]}


@pytest.mark.parametrize("flags, wanted", [
    ([], {"app.rb:30": (31, 16), "app.rb:5": (15, 0), "(waiting for the GVL)": (8, 8),
          "/gems/a.rb:9": (4, 4), "app.rb:4": (3, 3)}),
    (["--state", "running"], {"app.rb:30": (19, 16), "app.rb:5": (3, 0), "app.rb:4": (3, 3)}),
    (["--from", 2, "--to", 4, "--hide-method", "Gem#*"],
     {"app.rb:30": (2, 0), "app.rb:5": (2, 1), "app.rb:4": (1, 1)}),
    (["--focus", "Gem#<b>"], {"/gems/a.rb:9": (4, 4)}),
    (["--request", "GET /"],
     {"app.rb:30": (8, 0), "app.rb:5": (8, 0), "(waiting for the GVL)": (8, 8)}),
    (["--sort", "self", "--limit", 2], {"app.rb:30": (31, 16), "(waiting for the GVL)": (8, 8)}),
    (["--sort", "allocations", "--limit", 1], {"app.rb:4": (3, 3)}),
])
def test_figures_follow_the_options(tidemark, session, flags, wanted):
    assert list(lines(tidemark, session, *flags).items()) == list(wanted.items())


def test_text_and_html(tidemark, session):
    text = tidemark.run("report", session, "--lines", "--limit", 2, "--details").stdout
    assert " 15.000000    0.000000           256             0  app.rb:5  Tree#down  [error" in text
    assert "3 more lines are left out" in text and "YJIT" in text
    page = tidemark.run("report", session, "--lines", "-f", "html").stdout
    assert "/gems/a.rb:9  Gem#&lt;b&gt;</td>" in page
    refused = tidemark.run("report", session, "--lines", "-f", "graph", status=2)
    assert "flat, html or json" in refused.stderr


def test_results_by_method_do_not_split_by_line(tidemark, session):
    folded = tidemark.run("export", session, "-f", "folded", "--state", "running").stdout
    assert sorted(folded.splitlines()) == [
        "(top) 16000000", "Tree#down;Tree#down;Array#sum 2000000",
        "Tree#down;Tree#down;Tree#down 1000000"]
    assert "Tree#down started 3 GCs from this stack" in tidemark.run("stats", session).stdout


def test_a_session_without_lines_says_why(tidemark):
    def refusal(file):
        return tidemark.run("report", file, "--lines", status=2).stderr

    assert "sample mode" in refusal(MadeSession("trace").write(tidemark.folder / "t.tidemark"))
    assert "which lines" in refusal(FIXTURES / "jruby/api.json")


@pytest.mark.parametrize("layout", vernier.LAYOUTS)
def test_verniers_lines(tidemark, layout):
    path = tidemark.write(json.dumps(vernier.profile(layout)))
    assert lines(tidemark, path) == {"app.rb:3": (10, 3), "app.rb:8": (7, 7)}


def test_stackprofs_lines(tidemark):
    frames = {str(id): {"name": name, "file": "a.rb", "line": 1, "samples": 1}
              for id, name in ((1, "A#outer"), (2, "A#inner"))}
    path = tidemark.write(json.dumps({
        "mode": "cpu", "missed_samples": 0, "frames": frames,
        "raw": [2, 1, 2, 3, 2, 1, 2, 4], "raw_lines": [2, 10, 20, 3, 2, 10, 21, 4]}))
    assert lines(tidemark, path) == {"a.rb:10": (7, 0), "a.rb:21": (4, 4), "a.rb:20": (3, 3)}


def test_rbspys_lines(tidemark):
    folded = tidemark.write("<main> - a.rb:9;work - a.rb:2 5\n<main> - a.rb:9;work - a.rb:3 1\n")
    assert lines(tidemark, folded) == {"a.rb:9": (6, 0), "a.rb:2": (5, 5), "a.rb:3": (1, 1)}
    path = CASES / "files/rbspy-speedscope.json"
    named = {f"{frame['file']}:{frame['line']}"
             for frame in json.loads(path.read_text())["shared"]["frames"]}
    places = {place for place in lines(tidemark, path) if ".rb:" in place}
    assert places and places <= named
