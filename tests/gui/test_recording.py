"""Recording real Ruby programs from the window."""

import re
import subprocess

from support.places import CLI, FIXTURES
from support.setup_pages import (add_row, program_output, save_session, saved_collectors,
                                 start_recording)
from support.window import xdotool

JOB = """
GC.disable
class Job
  def wanted = 3.times { GC.start }
  def unwanted = 5.times { GC.start }
end
def wait_for(name) = (sleep 0.02 until File.exist?(name))
$stdout.sync = true
"""
# Runs GC three times for each file that the test makes, and ends after the last.
STEPS = JOB + """
ARGV.each { |step| puts "before #{step}"; wait_for(step); Job.new.wanted; puts "after #{step}" }
"""


def take_step(window, name):
    (window.tidemark.folder / name).touch()


def wait_for_output(window, text):
    window.show_page("record")
    window.wait(lambda: text in program_output(window), f"the output {text!r}")


def expect_gcs(window, count, page="timeline"):
    window.show_page(page).find(f"{count} GCs, {count} major", "label")


def test_set_up_restart_record_and_read(window, tidemark, any_ruby):
    window.start().show_page("collectors")
    add_row(window, "Job#wanted")
    add_row(window, "Job#unwanted")
    window.find("Collection is normally OFF, until a collector switches it on").click()
    window.find("Enabled, row 2").click()
    window.wait(lambda: not saved_collectors(tidemark)[1][2])
    window.quit()

    program = tidemark.write(JOB + "GC.start; 2.times { Job.new.wanted; Job.new.unwanted }")
    start_recording(window.start(), any_ruby, "--disable-gems", program)
    window.wait(lambda: window.find("Timeline", "list item").has_state("selected"))
    window.show_page("record").find("The program ended with exit status 0.")
    expect_gcs(window, 6)
    expect_gcs(window, 6, "collections")
    window.show_page("collectors").find("Row 1").find("Fired 2 times")
    window.find("Row 2").find("Not used")

    session = save_session(window)
    assert tidemark.summary(session)["gc"]["count"] == 6
    assert tidemark.summary(session, "--all")["gc"]["count"] >= 17
    assert session.stat().st_mode & 0o077 == 0


def test_installed_under_a_prefix_with_a_space(window, tidemark, installed, any_ruby):
    (program,) = installed.rglob("bin/tidemark")
    script = tidemark.write(JOB + 'Job.new.wanted; puts $".grep(/tidemark_recorder/)')
    start_recording(window.start(program=program), any_ruby, "--disable-gems", script)
    window.wait(lambda: window.find("Timeline", "list item").has_state("selected"))
    expect_gcs(window, 3)
    wait_for_output(window, str(installed))


def test_an_edit_applies_to_the_next_session_only(window, tidemark, any_ruby):
    tidemark.run("collectors", "add", "Job#wanted")
    tidemark.run("collectors", "initial", "off")
    start_recording(window.start(), any_ruby, tidemark.write(STEPS), "one")
    wait_for_output(window, "before one")
    window.show_page("collectors").find("Name, row 1").set_text("Job#unwanted")
    window.wait(lambda: saved_collectors(tidemark)[0][0] == "Job#unwanted")
    take_step(window, "one")
    first = tidemark.summary(save_session(window, "first.tidemark"))
    assert (first["gc"]["count"], first["collectors"][0]["name"]) == (3, "Job#wanted")

    window.show_page("record").press("Start")
    window.find("Run 2", "frame")
    second = tidemark.summary(save_session(window, "second.tidemark"))
    assert (second["gc"]["count"], second["collectors"][0]["name"]) == (0, "Job#unwanted")


def test_results_come_forward_unless_the_user_types_during_the_run(window, tidemark, any_ruby):
    tidemark.run("collectors", "add", "Job#w")
    take_step(window, "one")
    start_recording(window.start(), any_ruby, tidemark.write(STEPS + "File.delete('one')"), "one")
    window.find("Run 1", "frame")
    name = window.show_page("collectors").find("Name, row 1", "text")
    name.click(x=0.95)
    window.wait(lambda: name.has_state("focused"))

    # Typing is saved after a pause, and the saved file is noticed later still.
    window.key(*"anted", "ctrl+r")
    window.wait(lambda: saved_collectors(tidemark)[0][0] == "Job#wanted")
    take_step(window, "one")
    window.find("Run 2", "frame").find("3 GCs, 3 major")

    window.show_page("collectors").find("Name, row 1", "text").click(x=0.95)
    window.key("ctrl+r")
    typist = subprocess.Popen(["xdotool", "type", "--delay", "200", "s" * 300])
    try:
        window.wait(lambda: name.text.endswith("ss"))
        take_step(window, "one")
        window.find("Run 3", "frame")
        assert window.find("Performance Collectors", "list item").has_state("selected")
    finally:
        typist.kill()
        typist.wait()
        xdotool("keyup", "s")


def test_live_view_pause_resume_and_stop(window, tidemark, any_ruby):
    tidemark.run("collectors", "add", "Job#wanted")
    tidemark.run("collectors", "initial", "off")
    start_recording(window.start(), any_ruby, tidemark.write(STEPS), "one", "two", "three", "never")
    take_step(window, "one")
    window.press("Watch Live")
    expect_gcs(window, 3)

    window.find(re.compile(r"^\d:(?!00)\d\d$"), "label")
    window.press("Pause")
    window.wait_for_text("Paused")
    take_step(window, "two")
    wait_for_output(window, "after two")
    window.press("Resume")
    window.wait_for_text("Recording…")
    take_step(window, "three")
    wait_for_output(window, "after three")
    expect_gcs(window, 6)

    window.press("Stop")
    window.find("Save…", "push button")
    window.show_page("record").wait_for_text("stopped, with exit status 143")
    session = save_session(window)
    assert tidemark.summary(session)["gc"]["count"] == 6
    comparison = tidemark.json("compare", "--base", session, "--new", session, "--json")
    assert comparison["verdict"]["answer"] == "unknown" and "paused" in comparison["warnings"][0]


def test_folder_environment_output_and_status(window, tidemark, any_ruby):
    folder = tidemark.folder / "my work"
    folder.mkdir()
    window.start().show_page("record").press("Choose the Working Folder")
    window.choose_file(folder)
    window.wait(lambda: window.find("Working folder", "text").text == str(folder))
    window.find("Environment", "text").set_text("GREETING='<b>hello there'")
    source = r'puts Dir.pwd, "\e[31m#{ENV["GREETING"]}\e[0m"; $stdout.flush; warn "\xff"; exit 3'
    start_recording(window, any_ruby, "-e", source)
    window.wait_for_text("ended with exit status 3")
    window.wait(lambda: program_output(window) == f"{folder}\n<b>hello there\n\ufffd\n")
    command = window.find("Command", "text").text
    window.quit()

    window.start().show_page("record")
    assert window.find("Command", "text").text == command
    assert window.find("Working folder", "text").text == str(folder)


def test_a_flood_of_output_keeps_its_end(window, any_ruby):
    start_recording(window.start(), any_ruby, "-e", "300_000.times { puts _1 }; exit 1")
    wait_for_output(window, "\n299999\n")
    window.find("Only the latest output is shown")
    numbers = [int(line) for line in program_output(window).split()]
    assert numbers == list(range(numbers[0], 300_000)) and len(numbers) <= 5000


def test_flags_are_saved_and_reset(window, tidemark):
    def saved(*lines):
        return tidemark.settings_file.exists() and set(lines) <= set(
            tidemark.settings_file.read_text().split())

    window.start().show_page("record")
    window.find("Sample interval", "spin button").click(x=0.2, count=3)
    window.type("2.5\t")
    for name in ("GC data", "Allocations", "Start paused"):
        window.find(name, "check box").click()
    window.find("Method mode", "combo box").choose(2)
    window.wait(lambda: saved(
        "mode=trace", "interval-us=2500", "gc-data=false", "allocations=true", "paused=true"))
    window.press("Reset")
    window.wait(lambda: saved(
        "mode=sample", "interval-us=1000", "gc-data=true", "allocations=false", "paused=false"))
    window.press("Edit")
    window.find("Collector table")


def test_what_cannot_be_recorded_is_explained(window):
    window.start().show_page("record")
    for command, message in [
        ("", "Type the command"),
        ("ruby 'app.rb", "quotation mark"),
        ("no-such-program", "no-such-program"),
        ("echo hello | tr h j", r"exit status 0\..*Ruby"),
    ]:
        window.find("Command", "text").set_text(command)
        window.press("Start")
        window.find(re.compile(message), "label")
    wait_for_output(window, "jello")
    window.find("Environment", "text").set_text("A=two words")
    window.press("Start")
    window.wait_for_text("“words” is not NAME=value")
    window.find("Working folder", "text").set_text("/no/such/folder")
    window.press("Start")
    window.wait_for_text("There is no folder")
    assert window.children[0].name == "Tidemark"


def test_closing_asks_about_the_program_and_keeps_its_run(window, tidemark, any_ruby):
    start_recording(window.start(), any_ruby, tidemark.write(STEPS), "never")
    wait_for_output(window, "before never")
    window.key("ctrl+w")
    window.press("Stop the Program")
    window.wait_for_exit()
    window.start().show_page("runs").find("Run 1", "list item").click()
    window.find("Run 1", "frame")
    assert tidemark.summary(save_session(window))["processes"]


def test_a_run_that_the_history_cannot_take_is_not_lost_unasked(window, tidemark, any_ruby):
    state = tidemark.home / ".local/state/tidemark"
    state.mkdir(parents=True)
    (state / "runs").touch()
    start_recording(window.start(), any_ruby, "-e", "GC.start")
    window.find("Cannot Keep the Run in the History").toplevel.press("Close")
    window.find("Save…", "push button")
    window.press("Start")
    window.find("Save the Session?").toplevel.press("Discard")
    window.find("Cannot Keep the Run in the History").toplevel.press("Close")
    window.wait_until_gone("Cannot Keep the Run in the History")
    window.wait(lambda: len(list(state.rglob("*.tidemark"))) == 1, "the first run to go")

    window.key("ctrl+w")
    window.find("Save the Session?").toplevel.press("Save…")
    window.choose_file(tidemark.folder / "kept")
    window.wait_for_exit()
    assert tidemark.summary(tidemark.folder / "kept.tidemark")["processes"]
    assert [path.name for path in state.rglob("*") if path.is_file()] == ["runs"]


def test_a_picked_script_runs_from_its_folder(window, tidemark):
    script = tidemark.folder / "my work/it's.rb"
    script.parent.mkdir()
    script.write_text("puts Dir.pwd")
    window.start().show_page("record").press("Choose a Script…")
    window.choose_file(script)
    window.wait(lambda: window.find("Working folder", "text").text == str(script.parent))
    window.key("Return")
    window.find("Run 1", "frame")
    wait_for_output(window, str(script.parent))


def test_a_recording_is_recovered_after_a_kill(window, tidemark, any_ruby):
    tidemark.run("collectors", "add", "Job#wanted")
    tidemark.run("collectors", "initial", "off")
    program = tidemark.write(JOB + 'puts "ready"; wait_for("go"); Job.new.wanted; '
                             'at_exit { File.write("done", "") }')
    start_recording(window.start(), any_ruby, program)
    wait_for_output(window, "ready")
    window.kill()
    take_step(window, "go")

    window.start().wait_for_text(program.name)
    window.press("Not Now")
    window.quit()
    window.start(FIXTURES / "gc/r27-p.txt").press("Recover…")
    window.wait_for_text(program.name)
    window.wait((tidemark.folder / "done").exists, "the program to run on")
    window.press("Recover")
    window.find("Run 1", "frame").find("3 GCs, 3 major")
    assert tidemark.summary(save_session(window))["gc"]["count"] == 3


def test_follows_the_command_line(window, tidemark, any_ruby):
    session = tidemark.folder / "live.tidemark"
    command = [CLI, "record", "-o", session, "--initial", "off", "--collect", "Job#wanted", "--",
               any_ruby, tidemark.write(STEPS), "one", "two"]
    with subprocess.Popen(command, cwd=tidemark.folder, env=tidemark.env, text=True,
                          stdout=subprocess.PIPE) as recording:
        try:
            assert recording.stdout.readline() == "before one\n"
            following = window.start(session).wait_for_text("still running")
            take_step(window, "one")
            expect_gcs(window, 3)
        finally:
            take_step(window, "one")
            take_step(window, "two")
        expect_gcs(window, 6)
        window.wait_until_gone(following)


def test_names_come_from_the_open_session(window, tidemark, any_ruby):
    tidemark.run("collectors", "add", "Job#wnated")
    program = tidemark.write(JOB + "Job.new.wanted; Job.new.unwanted")
    window.start(tidemark.record([any_ruby, program], "--mode", "trace").session)
    row = window.show_page("collectors").find("Row 1")
    row.find("Never matched")
    row.find("The nearest real name is Job#wanted")
    row.press("Use This Name")
    window.wait(lambda: saved_collectors(tidemark)[0][0] == "Job#wanted")

    add_row(window, "WANTED")
    assert window.find("Suggested names").labels() == ["Job#wanted", "Job#unwanted"]
    window.key("Down", "Down", "Return")
    window.wait(lambda: saved_collectors(tidemark)[-1][0] == "Job#unwanted")
