"""The history of runs, and the way from one run to the next."""

import re
import shutil

from support.compare_page import NEWEST_RUN, add
from support.places import EXAMPLE, FIXTURES
from support.setup_pages import start_recording

JOB = """
GC.disable
class Job
  def small = 3.times { GC.start }
  def large = 5.times { GC.start }
end
Job.new.small; Job.new.large
"""


def history(tidemark):
    return tidemark.home / ".local/state/tidemark/runs"


def plant_run(tidemark, number, megabytes, name=None):
    folder = history(tidemark) / f"planted-{number}"
    folder.mkdir(parents=True)
    with (folder / "session.tidemark").open("w") as session:
        session.truncate(megabytes * 1_000_000)
    (folder / "run.ini").write_text(f"[Run]\nnumber={number}\nname={name or ''}\n")
    return folder


def listed(window):
    return [row.name for row in window.find("History of runs").find_all(role="list item")]


def focused(window, name, role):
    window.wait(lambda: window.find(name, role).has_state("focused"), f"the focus on {name}")


def test_from_a_first_launch_to_a_comparison_by_keyboard_alone(window, tidemark, any_ruby):
    window.start().key("Up", "Up", "Tab")
    window.key("alt+f", "alt+a")
    window.type("Job#small")
    window.key("ctrl+r")
    window.wait_for_text("Type the command")
    window.type(f"{any_ruby} {tidemark.write(JOB).name}")
    window.key("Return")
    window.find("Run 1", "frame").find("3 GCs, 3 major")
    focused(window, "GC timeline", "image")

    def holders():
        return [widget.path for widget in window.find_all() if widget.has_state("focused")]

    window.key("alt+2")
    name = window.find("Name, row 1", "text")
    for _ in range(30):
        if name.has_state("focused"):
            break
        before = holders()
        window.key("Tab")
        window.wait(lambda: holders() != before, "the focus to move")
    focused(window, "Name, row 1", "text")
    window.key("ctrl+a")
    window.type("Job#large")
    window.key("ctrl+r")
    window.find("Run 2", "frame").find("5 GCs, 5 major")

    window.key("alt+8")
    window.find("Collector Job#small, Run 1 Collect, Run 2 not set")
    window.find("Collector Job#large, Run 1 not set, Run 2 Collect")
    window.find("These runs cannot be compared fairly")
    window.find(re.compile("^GCs, Run 1 3, Run 2 5, .* Outcome higher"))
    assert len(window.x_windows()) == 1
    window.key("alt+9")
    assert "3 more uncollected" in window.find("Run 2", "list item").description


def test_runs_are_kept_named_compared_and_deleted(window, tidemark, any_ruby):
    start_recording(window.start(), any_ruby, "-e", "ENV['N'].to_i.times { GC.start }")
    for number in (1, 2):
        window.find(f"Run {number}", "frame")
        window.toast("ended with exit status 0")
        window.show_page("record").find("Environment", "text").set_text(
            f"N={number} RUBY_GC_MALLOC_LIMIT={number}0000000")
        window.press("Start")
    window.find("Run 3", "frame")
    window.toast("Compare with").press("Compare with Previous Run")
    window.find("RUBY_GC_MALLOC_LIMIT, Run 2 10000000, Run 3 20000000")
    window.quit()

    window.start().show_page("runs").find("Run 2 as the base, and Run 3 as the new run")
    assert listed(window) == ["Run 3", "Run 2", "Run 1"]
    sessions = sorted(history(tidemark).glob("*/*.tidemark"), key=lambda path: path.stat().st_mtime)
    count = tidemark.summary(sessions[-1])["gc"]["count"]
    assert f" {count} GCs taking " in window.find("Run 3", "list item").description

    name = "<b>before</b> & so_on"
    window.press("Rename Run 1")
    window.type(name)
    window.key("Return")
    focused(window, name, "list item")
    window.key("space")
    window.find(f"{name} as the base, and Run 3 as the new run")
    window.press("Compare")
    window.find(f"RUBY_GC_MALLOC_LIMIT, {name} not set, Run 3 20000000")
    add(window, "Base", NEWEST_RUN)
    window.find("RUBY_GC_MALLOC_LIMIT, Base not set / 20000000, New 20000000")

    window.show_page("runs").find(name, "list item").click()
    window.find(name, "frame")
    window.show_page("runs").press("Delete Run 2")
    window.find("Delete the Run?").toplevel.press("Delete")
    window.wait(lambda: listed(window) == ["Run 3", name], "the run to go")
    window.wait_until_gone("Delete the Run?")
    window.focus()
    focused(window, name, "list item")
    assert [path.exists() for path in sessions] == [True, False, True]


def test_the_budget_removes_the_oldest_unnamed_run_and_says_so(window, tidemark, any_ruby):
    named, old, recent = (plant_run(tidemark, 1, 700, "baseline"), plant_run(tidemark, 2, 700),
                          plant_run(tidemark, 3, 700))
    window.start().show_page("runs").wait_for_text("3 runs take 2.1\xa0GB of 2.0\xa0GB")
    window.wait_for_text("The next run will remove Run 2.")
    start_recording(window, any_ruby, "-e", "GC.start")
    window.wait_for_text("Removed Run 2, to keep the history within 2.0\xa0GB")
    assert [folder.exists() for folder in (named, old, recent)] == [True, False, True]

    window.show_page("runs").find(re.compile("^Disk budget"), "spin button").click(x=0.2, count=3)
    window.type("1000\t")
    window.wait_for_text("The next run will remove Run 3.")
    assert listed(window) == ["Run 4", "Run 3", "baseline"]


def test_a_stored_run_opens_even_without_its_description(window, tidemark):
    for folder in ("whole", "damaged"):
        (history(tidemark) / folder).mkdir(parents=True)
        shutil.copy(EXAMPLE, history(tidemark) / folder / "session.tidemark")
    shutil.copy(FIXTURES / "history/version-1.ini", history(tidemark) / "whole/run.ini")
    (history(tidemark) / "damaged/run.ini").write_bytes(b"\0\xff[")
    row = window.start().show_page("runs").find("Größerer Heap", "list item")
    assert "1.50 s · 1,234 GCs taking 250 ms · exit status 3" in row.description
    assert "ruby shop.rb" in row.labels()
    window.find("Unnamed Run", "list item").click()
    window.find("Unnamed Run", "frame").find("GC timeline")
