"""The Timeline and GCs pages on real recordings."""

import re
import subprocess

from support.places import CLI
from support.results import ResultsPages

COLLECTED_TWICE = """
class Job
  def run = tidy
  def tidy = GC.start
end
3.times { GC.start }
2.times { Job.new.run; sleep 0.05 }
"""
FORKING = """
3.times { |n| Process.wait(fork { (n + 5).times { GC.start } }) }
20.times { Process.wait(fork {}) }
"""
WAITING = """
4.times { GC.start; sleep 0.05 }
$stdin.gets
7.times { GC.start }
"""


def record(tidemark, ruby, source, *flags):
    command = [ruby, "--disable-gems", tidemark.write(source)]
    return tidemark.record(command, "--mode", "gc", *flags).session


def test_hidden_gcs_stalls_and_stack(window, tidemark, any_ruby):
    session = record(tidemark, any_ruby, COLLECTED_TWICE, "--initial", "off",
                     "--collect", "Job#run")
    everything = tidemark.summary(session, "--all")["gc"]["count"]
    pages = ResultsPages(window.start(session, size=(1024, 600)))
    pages.wait_for_chart("2 GCs in view")
    pages.timeline.wait_for_text(f"{everything - 2} GCs that began while collection was OFF")
    pages.wait_for_chart("Shaded in places: collection was OFF.")
    pages.timeline.press("Not Recorded")
    window.wait(lambda: "Shaded" not in pages.chart.description)
    pages.timeline.press("Not Recorded")
    pages.wait_for_chart("Shaded in places")
    assert "RSS: between " in pages.chart.description

    pages.focus_chart()
    window.key("End")
    pages.timeline.wait_for_text("GC.start")
    pages.timeline.find("1 Stall")
    assert re.search(r"Job#tidy.*\n.*Job#run", pages.timeline.wait_for_text("Job#tidy"))
    pages.timeline.press("Zoom to This GC")
    pages.wait_for_chart("1 GC in view")
    pages.timeline.press("Show Everything")

    pages.timeline.find("Show Uncollected GCs", "check box").click()
    pages.wait_for_chart(f"{everything} GCs in view")
    assert "collection was OFF" not in pages.chart.description
    pages.show_collections().press("Close Details")
    assert [row["Collected"] for row in pages.copy_rows(everything)].count("Yes") == 2


def test_one_process_can_be_shown_alone(window, tidemark, any_ruby):
    session = record(tidemark, any_ruby, FORKING)
    summary = tidemark.summary(session)
    assert len(summary["processes"]) == 24
    pages = ResultsPages(window.start(session))
    pages.wait_for_chart(f"{summary['gc']['count']} GCs in view")
    pages.timeline.find("Process", "combo box").choose(3)
    pages.wait_for_chart(f"{summary['processes'][2]['gc_count']} GCs in view")


def test_tracks_scroll_in_a_low_window(window, tidemark, any_ruby):
    session = record(tidemark, any_ruby, FORKING)
    summary = tidemark.summary(session)
    pages = ResultsPages(window.start(session, size=(1024, 860)))
    pages.wait_for_chart(f"{summary['gc']['count']} GCs in view")
    assert not pages.timeline.find_all("Visible tracks")

    window.resize(1024, 480)
    pages.timeline.find("Visible tracks")
    # The last lanes come into view, and those are of processes without a GC.
    pages.chart.click(x=0.05, y=0.7, button=5, count=20)
    pages.chart.click(x=0.05, y=0.8)
    pages.wait_for_chart("0 GCs in view")
    assert pages.chart.description.startswith("0 ")

    window.resize(1024, 860)
    pages.timeline.wait_until_gone("Visible tracks")


def test_a_growing_session_keeps_the_zoom_and_the_choice(window, tidemark, any_ruby):
    session = tidemark.folder / "live.tidemark"
    command = [CLI, "record", "--mode", "gc", "-o", session, "--", any_ruby, "--disable-gems",
               "-e", f"GC.disable; {WAITING}"]
    with subprocess.Popen(command, env=tidemark.env, stdin=subprocess.PIPE) as recording:
        window.start()
        window.wait(session.exists)
        window.open(session)
        pages = ResultsPages(window)
        pages.timeline.find("4 GCs, 4 major")
        pages.wait_for_chart("4 GCs in view")
        pages.focus_chart()
        window.key("Home", "Right", "z")
        pages.wait_for_chart("1 GC in view")
        zoomed = pages.chart.description
        strip = window.find("Time range", "image")
        shorter = strip.description
        recording.communicate(b"\n")
    pages.timeline.find("11 GCs, 11 major")
    assert pages.chart.description == zoomed
    window.wait(lambda: strip.description != shorter, "the strip to grow")
    window.key("0")
    pages.wait_for_chart("11 GCs in view")
