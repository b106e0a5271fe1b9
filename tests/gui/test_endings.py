"""The window names the way that a program ended."""

from support.places import CASES
from support.setup_pages import program_output, start_recording


def test_a_mistyped_script_is_not_taken_for_no_ruby(window, any_ruby):
    start_recording(window.start(), any_ruby, "absent.rb")
    window.wait_for_text("look for a mistyped script")
    window.wait(lambda: "No such file or directory -- absent.rb" in program_output(window))


def test_a_daemon_is_called_missed(window, any_ruby):
    start_recording(window.start(), any_ruby, CASES / "harm/daemonize.rb")
    window.wait_for_text("detached with Process.daemon")
    window.show_page("record").find("The program ended with exit status 0.")


def test_a_kill_is_named(window, any_ruby):
    start_recording(window.start(), any_ruby, "-e", "GC.start; Process.kill(:KILL, $$); sleep")
    window.wait_for_text("ended by signal SIGKILL, with exit status 137")
    window.show_page("timeline").wait_for_text("killed by signal SIGKILL")
