import json
import re
from html.parser import HTMLParser

import pytest

from support.places import FIXTURES, rubies
from support.profiles import PROGRAM, methods_by_name, page_in_chromium
from support.tidemark import Tidemark

JRUBY = FIXTURES / "jruby"
FIGURES = ("total_calls", "total_time", "self_time", "child_time")
FLAT_ROW = re.compile(r"^([ \d.]{10})  ([ \d.]{10})  ([ \d.]{10})  ([ \dna/]{10})  (.*)$", re.M)


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    tidemark = Tidemark(tmp_path_factory.mktemp("sessions"))
    command = [rubies()[0], tidemark.write(PROGRAM)]
    return {mode: tidemark.record(command, "--mode", mode, "--allocations").session
            for mode in ("sample", "trace")}


def folded(tidemark, text):
    path = tidemark.folder / "stacks.folded"
    path.write_text(text)
    return path


def test_flat_and_graph_keep_jrubys_layout(tidemark):
    flat = tidemark.run("report", JRUBY / "api.json", "--format", "flat").stdout
    assert flat.startswith(f"""
main profile results:
Total time: 0.262646

     total        self    children       calls  method
{"-" * 64}
  0.262646    0.000288    0.262358           1  Object#do_sort
  0.260590    0.260590    0.000000           2  Kernel.sleep
  0.150661    0.000396    0.150265           1  Object#compute
  0.111696    0.001371    0.110325           1  Object#log
""")
    graph = tidemark.run("report", JRUBY / "api.json", "--format", "graph").stdout
    heading, *blocks = graph.split("-" * 105 + "\n")
    assert heading.endswith(
        "\n %total   %self       total        self    children                 calls  name\n")
    assert blocks[1:3] == ["""\
                   0.262646    0.000288    0.262358                   1/1  (top)
   100%      0%    0.262646    0.000288    0.262358                     1  Object#do_sort
                   0.150661    0.000396    0.150265                   1/1  Object#compute
                   0.111696    0.001371    0.110325                   1/1  Object#log
""", """\
                   0.110325    0.110325    0.000000                   1/2  Object#log
                   0.150265    0.150265    0.000000                   1/2  Object#compute
    99%     99%    0.260590    0.260590    0.000000                     2  Kernel.sleep
"""]


def test_json_keeps_jrubys_schema_and_figures(tidemark):
    theirs = json.loads((JRUBY / "threads.json").read_text())["thread_profiles"]
    ours = tidemark.json("report", JRUBY / "threads.json", "--format", "json")["thread_profiles"]
    assert [thread["thread_name"] for thread in ours] == [each["thread_name"] for each in theirs]
    for our_thread, their_thread in zip(ours, theirs):
        assert list(our_thread)[:3] == list(their_thread)
        assert our_thread["total_time"] == pytest.approx(their_thread["total_time"])
    mine = {method["name"]: method for method in ours[0]["methods"]}
    assert mine["(top)"]["id"] == "0"
    for method in theirs[0]["methods"]:
        same = mine[method["name"]]
        assert list(same)[:len(method)] == list(method)
        assert [same[key] for key in FIGURES] == pytest.approx(
            [method[key] for key in FIGURES], abs=2e-6)
        assert [list(edge) for edge in same["parents"]] == [list(e) for e in method["parents"]]


def test_every_thread_is_named_and_no_row_is_dropped(tidemark):
    text = tidemark.run("report", JRUBY / "threads.json").stdout
    assert len(re.findall(r"^.+ profile results:\nTotal time: ", text, re.M)) == 4
    many = folded(tidemark, "".join(f"run;m{number} {number + 1}\n" for number in range(200)))
    text = tidemark.run("report", many).stdout
    assert len(FLAT_ROW.findall(text)) == 201
    assert "Total samples: 20100" in text and "not seconds" in text


def test_traced_figures_under_recursion(tidemark, sessions):
    report = tidemark.json("report", sessions["trace"], "--format", "json")
    assert any("inflates" in note and "YJIT" in note for note in report["notes"])
    assert '=a"<i>' in [thread["thread_name"] for thread in report["thread_profiles"]]
    for thread in report["thread_profiles"]:
        assert sum(method["self_time"] for method in thread["methods"]) == pytest.approx(
            thread["total_time"], abs=1e-6)
    methods = methods_by_name(tidemark, sessions["trace"])
    down = methods["Shop#down"]
    assert (down["total_calls"], down["line"]) == (3, 4)
    assert down["file"].endswith(".rb")
    assert 0.03 <= down["total_time"] < methods["Shop#run"]["total_time"] - 0.05
    [again] = [edge for edge in down["parents"] if edge["id"] == down["id"]]
    assert [again[key] for key in FIGURES] == [2, 0, 0, 0]
    assert methods["Shop#fill"]["total_allocations"] == pytest.approx(200_000, rel=0.2)

    text = tidemark.run("report", sessions["trace"], "--thread", "main").stdout
    total = float(re.search(r"Total time: (\S+)", text)[1])
    assert sum(float(row[1]) for row in FLAT_ROW.findall(text)) == pytest.approx(total, abs=1e-4)


def test_sampled_calls_are_unavailable(tidemark, sessions):
    methods = methods_by_name(tidemark, sessions["sample"])
    assert {method["total_calls"] for method in methods.values()} == {None}
    rows = FLAT_ROW.findall(tidemark.run("report", sessions["sample"]).stdout)
    assert {row[3].strip() for row in rows} == {"n/a"}


def test_details_follow_the_name(tidemark, sessions):
    text = tidemark.run("report", sessions["trace"], "--details").stdout
    assert re.search(r"  Shop#fill  \[.*\.rb:7; allocations: \d+ total, \d+ self\]$", text, re.M)


def test_ranges(tidemark, sessions):
    def total(mode, *flags):
        methods = methods_by_name(tidemark, sessions[mode], *flags)
        return methods["(top)"]["total_time"] if methods else 0

    for cut in (0.1, 0.2):
        assert total("sample", "--to", cut) + total("sample", "--from", cut) == pytest.approx(
            total("sample"), abs=1e-4)
    assert total("sample", "--from", 999) == 0
    assert total("trace", "--from", 999) == total("trace")
    assert "range does not apply" in tidemark.run("report", sessions["trace"], "--to", 1).stdout


def test_filters_fold_into_the_caller_and_are_declared(tidemark):
    stacks = folded(tidemark, "App#run;Log#info 2\nApp#run;Log#info;IO#write 3\nApp#run 1\n")
    tidemark.run("filters", "add", "Log#info")
    methods = methods_by_name(tidemark, stacks)
    assert {name: method["self_time"] for name, method in methods.items()} == {
        "(top)": 0, "App#run": 3, "IO#write": 3}
    for format in ("flat", "graph", "html", "json"):
        assert "Filters hide 1 method" in tidemark.run("report", stacks, "--format", format).stdout
    assert "Filters" not in tidemark.run("report", stacks, "--no-settings").stdout
    assert set(methods_by_name(tidemark, stacks, "--hide-class", "IO")) == {"(top)", "App#run"}


def test_hiding_libraries_leaves_the_programs_own_code(tidemark, sessions):
    methods = methods_by_name(tidemark, sessions["trace"], "--hide-libraries")
    assert "Kernel#sleep" not in methods and "GC.start" not in methods
    assert methods["Shop#wait"]["self_time"] > 0.12


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.anchors, self.links = [], [], [], set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append(tag)
        if tag in ("a", "section"):
            self.anchors += [attributes[key] for key in ("name", "id") if key in attributes]
        self.links |= {attributes[key] for key in ("href", "src") if key in attributes}

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_html_is_linked_self_contained_and_has_the_chart(tidemark, sessions):
    page = Page(tidemark.run("report", sessions["trace"], "--format", "html").stdout)
    assert len(page.anchors) == len(set(page.anchors))
    assert page.links and page.links <= {"#" + anchor for anchor in page.anchors}
    assert "svg" in page.tags
    assert page.tags.count("th") == 7 * page.tags.count("h1")


def test_names_stay_text_in_chromium(tidemark, sessions):
    report = tidemark.folder / "report.html"
    tidemark.run("report", sessions["trace"], "--format", "html", "-o", report)
    page = Page(page_in_chromium(report.as_uri(), tidemark.folder))
    assert not {"script", "i"} & set(page.tags)
    assert {"Shop#<script>", "Shop#<=>", 'Profile Report: =a"<i>'} <= set(page.texts)


def test_control_characters_never_reach_the_terminal(tidemark):
    for format in ("flat", "graph"):
        text = tidemark.run("report", JRUBY / "control_chars.json", "--format", format).stdout
        assert "\\e" in text and not re.search(r"[\x00-\x09\x0b-\x1f]", text)
    assert any("\x1b" in name for name in methods_by_name(tidemark, JRUBY / "control_chars.json"))


@pytest.mark.parametrize("arguments, message", [
    ([FIXTURES / "gc/r31-json-generate.json"], "no method data"),
    ([JRUBY / "api.json", "--format", "xml"], "flat, graph, html, json"),
    ([JRUBY / "api.json", "--thread", "other"], "choose one of: main"),
    ([JRUBY / "api.json", "--hide-method", "A#m(x)"], "Cannot hide"),
    ([], "Name a file"),
])
def test_refusals_leave_the_output_alone(tidemark, arguments, message):
    output = tidemark.folder / "old.txt"
    output.write_text("old")
    assert message in tidemark.run("report", *arguments, "-o", output, status=2).stderr
    assert output.read_text() == "old"


def test_the_input_is_never_written_over(tidemark):
    stacks = folded(tidemark, "a;b 1\n")
    assert "own file" in tidemark.run("report", stacks, "-o", stacks, status=2).stderr
    assert stacks.read_text() == "a;b 1\n"


def names_in_report(text, format):
    if format == "json":
        return [method["name"] for method in json.loads(text)["thread_profiles"][0]["methods"]]
    own_line = {"flat": r"^(?:[ \d.]{10}  ){3} *[\dna/]+  (\S+)", "graph": r"%  .*  (\S+)$",
                "html": r"<a name='[^']*'>([^<]*)"}[format]
    return re.findall(own_line, text, re.M)


@pytest.mark.parametrize("format", ["flat", "graph", "html", "json"])
def test_sort_and_limit(tidemark, format):
    path = folded(tidemark, "a;b;c 5\na;b 1\na;d 3\na 2\n")

    def report(*flags):
        return tidemark.run("report", path, "-f", format, *flags).stdout

    top = [] if format == "flat" else ["(top)"]
    assert names_in_report(report(), format) == [*top, "a", "b", "c", "d"]
    assert report("--sort", "total") == report()
    assert names_in_report(report("--sort", "self"), format) == ["c", "d", "a", "b", *top]
    limited = report("--sort", "self", "--limit", 2)
    assert names_in_report(limited, format) == ["c", "d"]
    if format == "json":
        thread = json.loads(limited)["thread_profiles"][0]
        assert (thread["methods_left_out"], thread["total_time"]) == (3, 11)
        assert thread["methods"][0]["parents"][0]["name"] == "b"
    else:
        assert f"{2 + len(top)} more methods are left out." in limited
        assert "href='#t0-m" not in limited  # both callers are left out
        assert report("--limit", 5) == report()


def test_sort_by_allocations(tidemark, sessions):
    flags = ["--merge-threads", "--sort", "allocations"]
    methods = methods_by_name(tidemark, sessions["trace"], *flags[1:])
    counts = [method["self_allocations"] for method in methods.values()]
    assert counts[0] >= 200_000 and counts[:4] == sorted(counts, reverse=True)[:4]
    flat = tidemark.run("report", sessions["trace"], *flags, "--limit", 1).stdout
    assert f" total, {counts[0]} self" in flat

    result = tidemark.run("report", folded(tidemark, "a;b 1\n"), *flags, status=2)
    assert "none were recorded" in result.stderr and result.stdout == ""


@pytest.mark.parametrize("flag", ["--sort=name", "--limit=0", "--limit=-1", "--limit=2.5"])
def test_bad_orders_and_limits_are_refused(tidemark, flag):
    message = tidemark.run("report", folded(tidemark, "a;b 1\n"), flag, status=2).stderr
    assert all(part in message for part in flag.split("="))
