"""The differential flame graph, as the command line writes it."""

import re

import pytest

from support.made_session import RUNNING, MadeSession
from support.places import FIXTURES

NOTHING = "No stack changed beyond sampling error and noise."
STEADY = {"Shop#list": 1, "Shop#price": 0.5, "Shop#tax": 0.5, "Shop#log": 0.4, "Shop#pay": 0.3}


@pytest.fixture
def profile(tidemark):
    def write(seconds, folder="/srv/a", main="app.rb", line=1, slowness=1):
        """A key is a method's name, which may be followed by its file."""
        made, now = MadeSession(folder=folder), 0
        thread = made.thread()
        for key, length in seconds.items():
            name, _, file = key.partition(" ")
            stack = made.stack(thread, ("<main>", f"{folder}/{main}", line, line),
                               (name, f"{folder}/{file or 'shop.rb'}", line + 1, line))
            made.sample(stack, now, length * slowness, RUNNING)
            now += length * slowness
        return made.write(tidemark.folder / f"{len(list(tidemark.folder.iterdir()))}.tidemark")

    return write


def flame(tidemark, base, new):
    """Its summary, and how many frames are red and blue in both graphs, without the legends."""
    path = tidemark.folder / "change.svg"
    summary = tidemark.run("compare", "--base", *base, "--new", *new, "--flame", path).stderr
    fills = re.findall(r'fill(?::|=")rgb\(([\d.]+)%, ?[\d.]+%, ?([\d.]+)%\)', path.read_text())
    tilts = [float(red) - float(blue) for red, blue in fills]
    return summary, sum(tilt > 20 for tilt in tilts) - 2, sum(tilt < -20 for tilt in tilts) - 2


def test_changes_show_across_checkouts_and_moved_lines(tidemark, profile):
    base = profile(STEADY | {"Shop#old": 0.5})
    new = profile(STEADY | {"Shop#price": 1.5, "Shop#tax": 0.2}, "/ci/b", "renamed.rb", line=40)
    summary, red, blue = flame(tidemark, [base], [new])
    assert "rise is in Shop#price, from 500 ms to 1.50 s" in summary
    assert "fall is in Shop#old, from 500 ms to 0 ms" in summary and "three runs" in summary
    assert (red, blue) == (2, 3)


def test_the_summary_names_the_programs_own_method(tidemark):
    def write(seconds):
        made = MadeSession()
        stack = made.stack(made.thread(), ("Shop#authors", "/srv/app/shop.rb", 2),
                           ("Db#find", "/var/lib/gems/3.4.0/gems/db-1.0/lib/db.rb", 2))
        made.sample(stack, 0, seconds, RUNNING)
        return made.write(tidemark.folder / f"{seconds}.tidemark")

    assert "rise is in Shop#authors" in flame(tidemark, [write(1)], [write(2)])[0]


def test_one_name_in_two_files_is_two_frames(tidemark, profile):
    base = profile(STEADY | {"run a.rb": 1, "run b.rb": 0.2})
    new = profile(STEADY | {"run a.rb": 0.2, "run b.rb": 1}, "/ci/b")
    assert flame(tidemark, [base], [new])[1:] == (2, 2)


@pytest.mark.parametrize("slowness", [1, 1.2, 1.8, 0.6])
def test_a_busier_machine_colours_nothing(tidemark, profile, slowness):
    summary, *colours = flame(tidemark, [profile(STEADY)], [profile(STEADY, slowness=slowness)])
    assert NOTHING in summary and colours == [0, 0]
    assert ("changed alike" in summary) == (slowness != 1)


def test_several_runs_tell_a_change_from_their_spread(tidemark, profile):
    base = [profile(STEADY | {"Shop#list": 10 + n / 10, "Shop#log": 1 + n}) for n in range(3)]
    new = [profile(STEADY | {"Shop#list": 12 + n / 10, "Shop#log": 2 + n}) for n in range(3)]
    summary, *colours = flame(tidemark, base, new)
    assert "rise is in Shop#list" in summary and "three runs" not in summary
    assert colours[1] == 0


def test_a_recorded_slowdown_and_speed_up_are_found(tidemark, any_ruby):
    program = tidemark.write("""
        def slowed(seconds) = sleep(seconds)
        def hastened(seconds) = sleep(seconds)
        def steady = sleep(0.1)
        slowed(Float(ARGV[0])); hastened(Float(ARGV[1])); steady
    """)
    base, new = (tidemark.record([any_ruby, program, *seconds]).session
                 for seconds in ((0.01, 0.6), (0.6, 0.01)))
    summary = flame(tidemark, [base], [new])[0]
    assert "rise is in Object#slowed" in summary and "fall is in Object#hastened" in summary


def test_what_cannot_be_drawn_is_refused(tidemark, profile):
    run, without = profile(STEADY), FIXTURES / "gc/r31-json-generate.json"
    named = run.rename(tidemark.folder / "run.svg")
    for base, path, complaint in [(without, "a.svg", "method profile"), (named, "a.txt", ".svg"),
                                  (named, "run.svg", "replace")]:
        assert complaint in tidemark.run("compare", "--base", base, "--new", base, "--flame",
                                         tidemark.folder / path, status=2).stderr
    assert not list(tidemark.folder.glob("a.*"))
