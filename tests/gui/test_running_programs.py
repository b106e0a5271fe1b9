"""Recording, from the window, programs that it did not start."""

from support.places import CLI
from support.running_programs import choose, running
from support.setup_pages import add_row, save_session


def start(window):
    window.press("Start")
    window.find("New Run", "frame")


def expect_gcs(window, count):
    window.show_page("timeline").find(f"{count} GCs, {count} major", "label")


def test_attaching_twice_takes_the_collectors_of_each_start(window, tidemark, any_ruby):
    with running(tidemark, any_ruby) as program:
        choose(window.start(), program)
        window.find("shop <b>&amp; server", "label")
        assert not window.find_all("Command", "text")
        start(window)
        program.work()
        window.press("Stop")
        window.find("Run 1", "frame")
        expect_gcs(window, 8)

        program.work()
        add_row(window.show_page("collectors"), "Job#wanted")
        window.find("Collection is normally OFF, until a collector switches it on").click()
        start(window)
        program.work()
        window.key("ctrl+w")
        window.press("Stop Recording")
        window.wait_for_exit()
        program.work()
        program.end()
    counts = [tidemark.summary(path)["gc"]["count"]
              for path in tidemark.home.rglob("runs/*/session.tidemark")]
    assert sorted(counts) == [3, 8]


def test_standby_and_another_tidemarks_recording(window, tidemark, any_ruby):
    with running(tidemark, any_ruby, [CLI, "record", "--standby", "--"]) as program:
        choose(window.start(), program)
        window.find("Standing by", "label")
        start(window)
        program.work()
        window.press("Take Heap Snapshot")
        window.toast("Took a heap snapshot")
        window.press("Stop")
        window.find("Run 1", "frame")
        assert tidemark.summary(save_session(window))["gc"]["count"] == 8

        tidemark.run("control", program.pid, "start", "-o", "theirs.tidemark")
        program.work()
        window.show_page("record").find("Being recorded", "label")
        window.press("Open Latest")
        window.find("Run 2", "frame")
        expect_gcs(window, 8)
        program.work()
        window.show_page("record").press("End Its Session…")
        window.press("End the Session")
        window.find("Run 3", "frame")
        expect_gcs(window, 16)
        assert tidemark.summary("theirs.tidemark")["gc"]["count"] == 16
        program.end()

    window.show_page("record").find("The chosen program has ended. Choose another.")
    window.press("Run a Command Instead")
    window.find("Command", "text")


def test_stop_ends_the_wait_for_a_program_that_does_not_answer(window, tidemark, any_ruby):
    with running(tidemark, any_ruby) as program:
        choose(window.start(), program)
        with program.stuck():
            window.press("Start")
            window.find("Reaching the program…", "label")
            window.press("Stop")
            window.find("Start", "push button")
        program.work()
        program.end()
    assert not list(tidemark.home.rglob("*.tidemark"))
