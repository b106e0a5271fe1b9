import os
import pty
import shutil
import signal
import stat
import subprocess

import pytest

from support.places import BUILD, CLI
from support.recorded import MODES


@pytest.mark.parametrize("mode", MODES)
def test_program_behaves_as_it_does_alone(tidemark, ruby, mode):
    program = tidemark.write("""
        class A; def m = caller(0).size; end
        p ARGV, $stdin.read, A.new.m, Thread.list.size, Module.ancestors, A.ancestors
        p Object.constants.grep(/tidemark/i), Dir.children("/proc/self/fd").size
        p %w[INT TERM PROF ALRM HUP USR1 PIPE XFSZ].map { |name| trap(name, "DEFAULT") }
        p Kernel.private_method_defined?(:exec), Module.private_method_defined?(:method_added)
        begin; exec("/no/such/program"); rescue SystemCallError => e; p e, e.backtrace; end
        begin; exit!("x"); rescue TypeError => e; p e; end
        warn "to stderr"
        exit 7
    """)
    command = [ruby, "-w", str(program), "a b", "--mode", "ü"]
    alone = subprocess.run(command, input="in", capture_output=True, text=True, env=tidemark.env)
    ours = tidemark.record(command, "--mode", mode, "--collect", "A#m", input="in", status=7)
    assert (ours.stdout, ours.stderr) == (alone.stdout, alone.stderr)
    assert tidemark.summary(ours.session)["complete"]


def test_users_ruby_variables_are_kept_but_only_tuning_is_stored(tidemark, any_ruby):
    (tidemark.folder / "mine.rb").write_text("MINE = 1")
    env = {
        "RUBYOPT": "-rmine",
        "RUBYLIB": str(tidemark.folder),
        "RUBY_GC_HEAP_GROWTH_FACTOR": "1.5",
        "API_TOKEN": "hunter2",
    }
    result = tidemark.record([any_ruby, "-e", "p MINE"], env=env)
    assert result.stdout == "1\n"
    (process,) = tidemark.summary(result.session)["processes"]
    assert process["tuning"] == ["RUBY_GC_HEAP_GROWTH_FACTOR=1.5"]
    assert b"hunter2" not in result.session.read_bytes()
    assert stat.S_IMODE(result.session.stat().st_mode) == 0o600
    assert not list(tidemark.home.glob(".local/state/tidemark/recordings/*"))


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--", "no-such-command"], "“no-such-command” was not found"),
        (["--", "script.rb"], "put “ruby” before it"),
        ([], "no command"),
        (["--mode", "fast", "--", "true"], "gc, sample, trace"),
        (["--collect", "A#", "--", "true"], "A#"),
        (["--interval", "0", "--", "true"], "--interval"),
        (["--duration", "-1", "--", "true"], "--duration"),
        (["-o", "no/folder/x", "--", "true"], "No such file"),
        (["--settings", "absent.ini", "--", "true"], "absent.ini"),
    ],
)
def test_bad_usage_names_the_cause(tidemark, arguments, message):
    (tidemark.folder / "script.rb").touch()
    assert message in tidemark.run("record", *arguments, status=2).stderr


@pytest.mark.parametrize("command", ["record", "tune"])
def test_the_session_never_replaces_the_script(tidemark, any_ruby, command):
    script = tidemark.write("p 1")
    result = tidemark.run(command, "-o", script, "--", any_ruby, script.name, status=2)
    assert f"would replace “{script.name}”" in result.stderr and script.read_text() == "p 1"


def test_no_ruby_leaves_the_old_session_alone(tidemark):
    old = tidemark.folder / "old.tidemark"
    old.write_text("precious")
    result = tidemark.run("record", "-o", old, "--", "sh", "-c", "exit 3", status=3)
    assert "started no Ruby" in result.stderr and old.read_text() == "precious"
    assert not list(tidemark.folder.glob(".tidemark-*"))


@pytest.mark.parametrize("arguments", [["absent.rb"], ["-rabsent", "-e1"], ["--absent", "-e1"]])
def test_a_mistake_in_rubys_arguments_is_not_taken_for_no_ruby(tidemark, ruby, arguments):
    result = tidemark.record([ruby, *arguments], status=1)
    rubys_words, ours = result.stderr.split("tidemark-cli:")
    assert "absent" in rubys_words and not result.session.exists()
    assert "Ruby failed with exit status 1" in ours and "mistyped script" in ours


def test_a_syntax_error_is_rubys_to_report(tidemark, ruby):
    result = tidemark.record([ruby, tidemark.write("def (")], status=1)
    assert "syntax error" in result.stderr and "tidemark-cli" not in result.stderr
    assert tidemark.summary(result.session)["complete"]


@pytest.mark.parametrize("line, status, words", [
    ("{} absent.rb | cat", 0, "mistyped script"),
    ("env A=1 {} absent.rb", 1, "mistyped script"),
    ("env -u RUBYOPT {} -e1", 0, "keeps RUBYOPT"),
    ("{} --disable=gems,rubyopt -e 'exit 1'", 1, "--disable makes Ruby ignore"),
])
def test_a_ruby_behind_a_shell_that_loads_no_recorder(tidemark, any_ruby, line, status, words):
    result = tidemark.record(["sh", "-c", line.format(any_ruby)], status=status)
    assert words in result.stderr and "started no Ruby" not in result.stderr


def test_a_ruby_that_runs_no_program(tidemark, any_ruby):
    assert "without running a program" in tidemark.record([any_ruby, "--version"]).stderr


@pytest.mark.parametrize("name, value", [("RUBY_VERSION", "2.7.8"), ("RUBY_ENGINE", "jruby")])
def test_unsupported_ruby_runs_on(tidemark, any_ruby, name, value):
    disguise = tidemark.write(f"Object.send(:remove_const, :{name}); {name} = '{value}'")
    result = tidemark.record([any_ruby, "-r", disguise, "-e", "puts :ran"])
    assert result.stdout == "ran\n"
    assert value in result.stderr and "not supported" in result.stderr


def test_default_name_and_no_home(tidemark, any_ruby):
    result = tidemark.run("record", "--", any_ruby, "-e", "1", env={"HOME": "/proc/none"})
    (session,) = tidemark.folder.glob("*.tidemark")
    assert session.name in result.stderr and tidemark.summary(session)["complete"]


def test_signals_reach_the_program_once(tidemark, any_ruby):
    program = tidemark.write("""
        $stdout.sync = true
        trap("USR1") { puts "usr1" }
        puts "ready"
        sleep
    """)
    with tidemark.start_recording([any_ruby, program]) as cli:
        assert cli.stdout.readline() == "ready\n"
        cli.send_signal(signal.SIGUSR1)
        assert cli.stdout.readline() == "usr1\n"
        cli.terminate()
        assert cli.wait(60) == 128 + signal.SIGTERM and cli.stdout.read() == ""
    assert tidemark.summary(cli.session)["complete"]


def test_ignored_signals_stay_ignored(tidemark, any_ruby):
    command = ["nohup", CLI, "record", "--", any_ruby, "-e", 'p trap("HUP", "DEFAULT")']
    output = subprocess.check_output(command, cwd=tidemark.folder, env=tidemark.env, text=True)
    assert output == '"IGNORE"\n'


def test_program_keeps_the_terminal_and_its_ctrl_c(tidemark, any_ruby):
    script = 'n = 0; trap(2) { n += 1 }; p $stdin.tty?; sleep 0.01 until n > 0; sleep 0.3; exit n'
    session = tidemark.folder / "tty.tidemark"
    pid, terminal = pty.fork()
    if pid == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execve(CLI, [CLI, "record", "-o", session, "--", any_ruby, "-e", script], tidemark.env)
    assert os.read(terminal, 100).startswith(b"true")
    os.write(terminal, b"\x03")
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 1
    os.close(terminal)
    assert tidemark.summary(session)["complete"]


def test_installed_under_a_prefix_with_a_space(tidemark, installed, ruby):
    (cli,) = installed.rglob("bin/tidemark-cli")
    command = [cli, "record", "-o", "a.tidemark", "--", ruby, "-e", 'GC.start; puts $"']
    loaded = subprocess.check_output(command, cwd=tidemark.folder, env=tidemark.env, text=True)
    assert str(installed) in loaded and str(BUILD) not in loaded
    assert tidemark.summary("a.tidemark")["gc"]["count"] > 0


def test_session_needs_nothing_else(tidemark, any_ruby, tmp_path_factory):
    program = tidemark.write("def work = sleep(0.02); work")
    session = tidemark.record([any_ruby, program]).session
    elsewhere = shutil.move(session, tmp_path_factory.mktemp("desktop"))
    program.unlink()
    shutil.rmtree(tidemark.home / ".local")
    assert "Object#work" in tidemark.run("report", elsewhere, "--format", "flat").stdout
