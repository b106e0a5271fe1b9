"""Opening data in every way, and the desktop habits."""

import os
import subprocess
import sys

from support.places import FIXTURES, TESTS
from support.window import xdotool

DATA = FIXTURES / "gc/constructed-master-json.json"
REPORT = FIXTURES / "gc/r31-report-in-log.log"


def expect_open(window, title, file):
    """The header names the data, and what it was recognised as."""
    window.find(title, "frame").find(window.tidemark.summary(file)["recognised_as"], "label")


def copy_to_clipboard(text):
    subprocess.run(["xclip", "-selection", "clipboard"], input=text, text=True, check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def test_the_empty_window_offers_record_and_an_example(window):
    window.start().press("Record a Program")
    window.find("Command", "text")
    window.show_page("methods").press("Open an Example")
    window.find("Example", "frame").press("Session Details")
    assert "ruby" in window.find("Session Details", "frame").find("Command").description


def test_open_dialog_and_recent_files(window, tidemark):
    copy = tidemark.folder / "my_run <1>.json"
    copy.write_bytes(DATA.read_bytes())
    window.start().press("Open a File…")
    window.choose_file(copy)
    expect_open(window, copy.name, DATA)
    window.quit()

    window.start().find("Recent Files").click()
    window.wait(lambda: window.x_windows(popups=True), "the menu")
    xdotool("key", "Return")
    expect_open(window, copy.name, DATA)


def test_recent_files_of_the_first_release_are_kept_and_others_left_out(window, tidemark):
    def bookmark(path, day, group):
        when = f"2026-01-{day}T00:00:00Z"
        return f"""<bookmark href="{path.as_uri()}" added="{when}" modified="{when}"
            visited="{when}"><info><metadata owner="http://freedesktop.org">
            <m:mime-type type="text/plain"/><b:groups><b:group>{group}</b:group></b:groups>
            <b:applications><b:application name="Tidemark" exec="tidemark" count="1"
            modified="{when}"/></b:applications></metadata></info></bookmark>"""

    store = tidemark.home / ".local/share/recently-used.xbel"
    store.parent.mkdir(parents=True, exist_ok=True)
    standards = "http://www.freedesktop.org/standards"
    store.write_text(f"""<xbel version="1.0" xmlns:b="{standards}/desktop-bookmarks"
        xmlns:m="{standards}/shared-mime-info">
        {bookmark(DATA, 10, "tidemark")}{bookmark(REPORT, 11, "other")}</xbel>""")

    window.start().find("Recent Files").click()
    window.wait(lambda: window.x_windows(popups=True), "the menu")
    xdotool("key", "Return")
    expect_open(window, DATA.name, DATA)


def test_each_argument_gets_a_window(window):
    with REPORT.open() as report:
        window.start(DATA, "-", stdin=report)
    expect_open(window, DATA.name, DATA)
    expect_open(window, "Standard Input", REPORT)


def test_paste_opens_data_except_in_a_text_field(window):
    window.start().show_page("record").find("Command", "text").click()
    copy_to_clipboard("ruby app.rb")
    window.key("ctrl+v")
    window.wait(lambda: window.find("Command", "text").text == "ruby app.rb")
    window.find("Timeline", "list item").click()
    copy_to_clipboard(REPORT.read_text())
    window.key("ctrl+v")
    expect_open(window, "Pasted Text", REPORT)


def test_drag_and_drop(window):
    window.start(size=(1024, 600))
    command = [sys.executable, TESTS / "support/drag_source.py", DATA]
    with subprocess.Popen(command, env=window.env, stdout=subprocess.PIPE) as source:
        try:
            source_window = source.stdout.readline().decode().strip()
            xdotool("windowmove", "--sync", source_window, 1100, 0)

            def dropped():
                xdotool("mousemove", 1150, 50, "sleep", 0.2, "mousedown", 1)
                for x in (1170, 1130, 900, 700, 600):
                    xdotool("mousemove", x, 90, "sleep", 0.15)
                xdotool("mouseup", 1, "sleep", 0.5)
                return window.children[0].name == DATA.name

            window.wait(dropped, "the drop")
        finally:
            source.terminate()
    expect_open(window, DATA.name, DATA)


def test_a_bad_file_is_explained_and_the_session_stays(window, tidemark):
    (tidemark.folder / "notes.txt").write_text("nothing about garbage here\n")
    reason = tidemark.run("summary", "notes.txt", status=2).stderr
    window.start(DATA).key("ctrl+o")
    window.choose_file(tidemark.folder / "notes.txt")
    dialog = window.find("Cannot Open “notes.txt”").toplevel
    assert any(len(label) > 20 and label in reason for label in dialog.labels())
    dialog.press("Close")
    expect_open(window, DATA.name, DATA)


def test_data_without_records_gets_the_reason_and_a_snippet(window, tidemark):
    file = FIXTURES / "gc/r34-json-null-after-disable.json"
    summary = tidemark.summary(file)
    window.start(file).wait_for_text(summary["warnings"][0])
    window.press("Copy Snippet")
    window.wait(lambda: window.clipboard() == summary["snippet"])


def test_every_warning_is_shown(window, tidemark):
    file = FIXTURES / "gc/constructed-master-polled-overlap-gap.jsonl"
    warnings = tidemark.summary(file)["warnings"]
    window.start(file).find(warnings[0], "label")
    window.press("Hide This Note")
    window.wait_until_gone(warnings[0])
    window.key("ctrl+i")
    assert set(warnings) <= set(window.find("Session Details", "frame").labels())


def test_opening_shows_progress_and_can_be_cancelled(window, tidemark):
    slow = tidemark.folder / "slow.json"
    os.mkfifo(slow)
    window.start(slow, wait_for_title=False)
    with slow.open("w") as pipe:
        pipe.write('[{"GC_TIME": 0.1, "GC_INVOKE_TIME": 1},')
        pipe.flush()
        window.find("Opening “slow.json”")
        window.press("Cancel")
        window.wait_until_gone("Opening “slow.json”")
    window.find("Open an Example")
    assert [frame.name for frame in window.children] == ["Tidemark"]


def test_size_is_remembered(window):
    window.start(size=(1100, 640))
    before = window.children[0].extents
    window.quit()
    assert window.start().children[0].extents == before


def test_windows_share_the_settings(window):
    window.start().show_page("collectors").key("ctrl+n")
    window.wait(lambda: len(window.children) == 2, "a second window")
    window.key("alt+2")
    first, second = window.children
    second.press("Add")
    second.find("Name, row 1").set_text("A#a")
    window.wait(lambda: first.find("Name, row 1").text == "A#a")
    window.key("ctrl+w")
    window.wait(lambda: len(window.children) == 1, "it to close")


def test_shortcuts_and_about(window):
    window.start().key("ctrl+question")
    shortcut = window.find("Keyboard Shortcuts", "frame").find("Ctrl+R")
    assert shortcut.description == "Start recording"
    window.key("Escape")
    window.wait_until_gone("Keyboard Shortcuts", "frame")
    window.key("F9")
    window.wait_until_gone("Pages", "list")
    window.action("win.about")
    window.find(window.tidemark.run("--version").stdout.split()[1])
