"""Programs that run out of descriptors, or give up their user, root folder or limits."""

import os
import shutil
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.endings import TELL, assert_whole, spools
from support.places import CASES
from support.recorded import MODES, collections, collector_calls

NOBODY = 65534
# Enough records to move the spool's window many times.
WORK = TELL + "def leaf = 1\ndef work = (30_000.times { leaf }; 3.times { GC.start }; tell)\n"
CONFINEMENTS = {
    "no descriptors": "Process.setrlimit(:NOFILE, 64); $all = []; "
                      "(loop { $all << File.open(IO::NULL) } rescue nil)",
    "descriptors closed": "3.upto(255) { IO.for_fd(_1).close rescue nil }",
    "chdir": "Dir.mkdir('gone'); Dir.chdir('gone'); Dir.rmdir('../gone')",
    "file size limit": "Process.setrlimit(:FSIZE, 0)",
    "umask": "File.umask(0o777); ENV.clear",
}
IS_ROOT = os.geteuid() == 0
if IS_ROOT:
    CONFINEMENTS |= {
        "setuid": f"Process::Sys.setgid({NOBODY}); Process::Sys.setuid({NOBODY})",
        "seteuid": f"Process.euid = {NOBODY}",
        "chroot": f"Dir.chroot('.'); Process::UID.change_privilege({NOBODY})",
    }


@pytest.mark.parametrize("mode", MODES)
def test_the_emfile_case(tidemark, ruby, mode):
    result = tidemark.record([ruby, CASES / "harm/emfile.rb"], "--mode", mode, "--collect", "work")
    summary = tidemark.summary(result.session)
    (process,) = summary["processes"]
    assert summary["complete"] and summary["warnings"] == []
    assert summary["collectors"][0]["calls"] == 3000 and process["gc_count"] >= 10
    assert process["earlier_gc_count"] + process["gc_count"] == int(result.stdout.split()[1])


@pytest.mark.parametrize("name", CONFINEMENTS)
def test_a_confined_process_and_its_forks_are_recorded(tidemark, ruby, name):
    program = tidemark.write(f"{WORK}{CONFINEMENTS[name]}\nProcess.wait(fork {{ work }}); work")
    result = tidemark.record([ruby, "--disable-gems", program], "--collect", "leaf")
    summary = assert_whole(tidemark, result.session, result.stdout)
    assert summary["collectors"][0]["calls"] == 60_000
    # Without /proc, the figure from before the chroot must not pass for the peak.
    assert all((p["peak_rss_bytes"] is None) == (name == "chroot") for p in summary["processes"])


def test_a_gc_without_descriptors_has_its_rss(tidemark, any_ruby):
    program = tidemark.write(f"{CONFINEMENTS['no descriptors']}\nGC.start")
    rows = collections(tidemark, tidemark.record([any_ruby, program]).session)
    assert rows[-1]["TIDEMARK_RSS"] > 0


def test_the_recorders_own_thread_takes_no_descriptor_from_the_program(tidemark, any_ruby):
    """A Ruby thread may open a file as it starts, with or without the recorder."""
    code = """
        threads = Array.new(8) { Thread.new { sleep } }
        Thread.pass until threads.all?(&:stop?)
        stop = Time.now + 1.3
        seen = {}
        File.open(IO::NULL) { seen[_1.fileno] = true } while Time.now < stop
        p seen.size
    """
    assert tidemark.record([any_ruby, "--disable-gems", "-e", code]).stdout == "1\n"


def test_the_launcher_lengthens_a_spool_that_its_process_cannot(tidemark, any_ruby):
    program = tidemark.write(f"""{TELL}
        def leaf = 1
        def twig = leaf
        def stem = twig
        Process.setrlimit(:FSIZE, 0)
        spool, = Dir["#{{ENV["TIDEMARK_RECORDING"]}}/*.spool"]
        first = File.size(spool)
        def used(spool) = File.binread(spool, 8).unpack1("Q")
        until used(spool) > first + 1_000_000
          20_000.times {{ stem }}
          sleep 0.01 while File.size(spool) - used(spool) < 8_000_000
        end
        tell
    """)
    flags = [flag for name in ("leaf", "twig", "stem") for flag in ("--collect", name)]
    result = tidemark.record([any_ruby, program], "--mode", "gc", *flags)
    assert result.stderr == "" and result.session.stat().st_size > 32 << 20


if IS_ROOT:
    @pytest.fixture
    def public_cli(installed):
        """Tidemark, installed where every user can read it."""
        with tempfile.TemporaryDirectory() as folder:
            os.chmod(folder, 0o755)
            (cli,) = Path(shutil.copytree(installed, f"{folder}/copy")).rglob("bin/tidemark-cli")
            yield cli

    def test_workers_started_as_another_user_are_recorded(tidemark, public_cli):
        worker = ["/usr/bin/ruby", "--disable-gems", "-e", WORK + "work"]
        program = tidemark.write(f"""{TELL}
            Process.wait(spawn(*ARGV, uid: {NOBODY}, gid: {NOBODY}))
            system("setpriv", "--reuid={NOBODY}", *ARGV, exception: true)
            Process::Sys.setuid({NOBODY})
            tell
            exec(*ARGV)
        """)
        record = [public_cli, "record", "-o", "run.tidemark", "--collect", "leaf", "--"]
        output = subprocess.check_output(
            [*record, "/usr/bin/ruby", program, *worker],
            cwd=tidemark.folder, env=tidemark.env, text=True)
        summary = assert_whole(tidemark, tidemark.folder / "run.tidemark", output)
        assert len(summary["processes"]) == 4
        assert collector_calls(tidemark, "run.tidemark") == {"leaf": 90_000}

    def test_another_user_is_recorded_from_a_private_installation(tidemark, installed):
        (cli,) = Path(shutil.copytree(installed, tidemark.home / "own")).rglob("bin/tidemark-cli")
        tidemark.home.chmod(0o700)
        (watcher,) = tidemark.home.rglob("tidemark_watcher.rb")
        script = "def leaf = ENV['RUBYOPT']; puts leaf"
        command = [cli, "record", "-o", "run.tidemark", "--collect", "leaf", "--", "setpriv",
                   f"--reuid={NOBODY}", "/usr/bin/ruby", "-e", script]
        for upgrade in ("# first\n", "# second\n"):
            watcher.write_text(watcher.read_text() + upgrade)
            option = subprocess.check_output(command, cwd=tidemark.folder, env=tidemark.env,
                                             text=True, umask=0o077)
            copy = Path(option.strip().removeprefix("-r")).parent
            assert copy.parent == Path("/var/cache/tidemark")
            assert (copy / watcher.name).read_text().endswith(upgrade)
            assert collector_calls(tidemark, "run.tidemark") == {"leaf": 1}
        shutil.rmtree(copy)

    def test_another_user_is_recorded_from_a_private_folder_with_a_space(tidemark, installed):
        own = Path(shutil.copytree(installed, tidemark.home / "my own"))
        (cli,) = own.rglob("bin/tidemark-cli")
        tidemark.home.chmod(0o700)
        script = 'def leaf = $".grep(/tidemark_recorder/); puts leaf'
        command = [cli, "record", "-o", "run.tidemark", "--collect", "leaf", "--", "setpriv",
                   f"--reuid={NOBODY}", "/usr/bin/ruby", "-e", script]
        loader = subprocess.check_output(command, cwd=tidemark.folder, env=tidemark.env, text=True)
        copy = Path(loader.strip()).parent
        assert copy.parent == Path("/var/cache/tidemark")
        assert collector_calls(tidemark, "run.tidemark") == {"leaf": 1}
        shutil.rmtree(copy)

    def test_another_user_without_the_pass_gets_nothing(tidemark, public_cli):
        program = tidemark.write(f"""
            wrong = ENV["TIDEMARK_PASS"].sub(/(?<=\\A.{{47}})./, "x")
            ENV["TIDEMARK_PASS"] = wrong
            Process.wait(spawn("/usr/bin/ruby", "-e", "p 1", uid: {NOBODY}))
        """)
        command = [public_cli, "record", "-o", "run.tidemark", "--", "/usr/bin/ruby", program]
        assert subprocess.check_output(command, cwd=tidemark.folder, env=tidemark.env) == b"1\n"
        assert len(tidemark.summary("run.tidemark")["processes"]) == 1

    def test_the_recording_stays_private_and_a_lost_worker_is_explained(tidemark, any_ruby):
        program = tidemark.write(f"""{WORK}{CONFINEMENTS["setuid"]}
            Process.wait(fork {{ tell; $stdin.gets }})
            Process.wait(fork {{ work }})
        """)
        with tidemark.start_recording([any_ruby, program], stdin=subprocess.PIPE) as cli:
            cli.stdout.readline()
            files = [*spools(tidemark), spools(tidemark)[0].parent]
            assert [path.stat().st_uid for path in files] == [0, 0, 0]
            assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [0o600, 0o600, 0o700]
            cli.kill()
            cli.wait()
            assert cli.communicate("go\n")[0].count("\n") == 1
        summary = tidemark.summary(tidemark.run("recover").stdout.strip())
        assert not summary["complete"]
        assert any("changed its user" in text for text in summary["warnings"])
