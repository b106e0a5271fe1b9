"""The command line without charts, its gem, and Rubies and systems that a server may have."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support.places import BUILD, EXAMPLE, SOURCE

SERVER_CLI = BUILD / "tests/server-cli"
PACKAGING = SOURCE / "data/packaging/server"
AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]


def run(tidemark, *command, status=0, env=None):
    result = subprocess.run(command, cwd=tidemark.folder, env={**tidemark.env, **(env or {})},
                            capture_output=True, text=True, timeout=300)
    assert result.returncode == status, result.stderr
    return result


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """An installation with the server's command line, in a private folder."""
    root = tmp_path_factory.mktemp("server") / "tree"
    places = dict(re.findall(r'#define (\w+) "(.*)"', (BUILD / "config.h").read_text()))
    recorder = root / Path(places["TM_RECORDER_DIR"]).relative_to(Path(places["TM_BINDIR"]).parent)
    recorder.mkdir(parents=True)
    for file in filter(Path.is_file, BUILD.glob("app/recorder/tidemark_*")):
        shutil.copy(file, recorder)
    (root / "bin").mkdir()
    shutil.copy(SERVER_CLI, root / "bin/tidemark-cli")
    root.chmod(0o700)
    return root


@pytest.fixture(scope="module")
def gem(tree):
    path = tree.parent / "tidemark.gem"
    subprocess.run(["/usr/bin/ruby", PACKAGING / "make_gem.rb", tree, "1.0", os.uname().machine,
                    path], check=True)
    return path


def test_charts_point_to_the_desktop_and_the_rest_works(tidemark):
    needed = run(tidemark, "readelf", "--dynamic", SERVER_CLI).stdout
    assert "libglib" in needed and "cairo" not in needed and "pango" not in needed
    for arguments in (["chart", EXAMPLE, "-o", "out.svg"],
                      ["export", EXAMPLE, "--format", "memory-svg", "-o", "out.svg"],
                      ["compare", "--base", EXAMPLE, "--new", EXAMPLE, "--flame", "out.svg"]):
        assert "to a desktop" in run(tidemark, SERVER_CLI, *arguments, status=2).stderr
        assert not (tidemark.folder / "out.svg").exists()
    page = run(tidemark, SERVER_CLI, "report", EXAMPLE, "--format", "html").stdout
    assert "to a desktop" in page and "<svg" not in page and "Shop::Server" in page
    folded = ["export", EXAMPLE, "--format", "folded"]
    assert run(tidemark, SERVER_CLI, *folded).stdout == tidemark.run(*folded).stdout


def test_the_gem_records_and_leaves_no_trace(tidemark, ruby, gem):
    home = tidemark.folder / "gems"
    (home / "bin").mkdir(parents=True)
    (home / "bin/ruby").symlink_to(ruby)  # where a relocatable Ruby's commands look for it
    run(tidemark, ruby, Path(ruby).with_name("gem"), "install", "--local", "--no-document",
        "--install-dir", home, "--bindir", home / "bin", gem)
    script = """GC.start; GC.disable
        puts File.readlink("/proc/#{Process.ppid}/exe"), GC.count, ENV.map { _1.join("=") }"""
    program = [ruby, "--disable-gems", "-e", script]
    env = {"GEM_HOME": str(home), "RUBYOPT": "-W0"}
    parent, gc_count, *variables = run(tidemark, home / "bin/tidemark-cli", "record", "-o", "run",
                                       "--", *program, env=env).stdout.splitlines()
    assert Path(parent).is_relative_to(home) and Path(parent).name == "tidemark-cli"
    (process,) = tidemark.summary("run")["processes"]
    assert process["earlier_gc_count"] + process["gc_count"] == int(gc_count)
    plain = run(tidemark, *program, env=env).stdout.splitlines()[2:]
    changed = dict(line.split("=", 1) for line in set(variables) - set(plain))
    # A relocatable Ruby starts its commands through sh, which sets two of its own.
    assert set(changed) - {"PWD", "_"} == {"RUBYOPT", "TIDEMARK_RECORDING", "TIDEMARK_PASS"}
    assert changed["RUBYOPT"].endswith("/tidemark_recorder.rb -W0")


@pytest.mark.parametrize("name, value, words", [
    ("RUBY_DESCRIPTION", "ruby 4.0.0 +PRISM +GC[mmtk] [x86_64-linux]", "+GC[mmtk] is not"),
    ("RUBY_PLATFORM", "x86_64-linux-musl", "[x86_64-linux-musl] is not"),
    ("RUBY_PLATFORM", "riscv64-linux", "[riscv64-linux] is not"),
])
def test_a_ruby_that_does_not_fit_runs_on(tidemark, any_ruby, name, value, words):
    disguise = tidemark.write(f"Object.send(:remove_const, :{name}); {name} = '{value}'")
    result = tidemark.record([any_ruby, "--disable-gems", "-r", disguise, "-e", "puts :ran"])
    assert result.stdout == "ran\n" and words in result.stderr and not result.session.exists()


@pytest.mark.rubies(since=(4, 0))
def test_twelve_size_pools_and_an_unknown_variable_break_nothing(tidemark, ruby):
    disguise = tidemark.write("""
        constants = GC.send(:remove_const, :INTERNAL_CONSTANTS)
        GC::INTERNAL_CONSTANTS = constants.merge(HEAP_COUNT: 12)
        real = GC.method(:stat_heap)
        GC.define_singleton_method(:stat_heap) do |pool, key|
          puts pool if key == :slot_size
          real.call(pool % 5, key)
        end""")
    result = tidemark.record([ruby, "-r", disguise, "-e", "200_000.times { 'x' * 50 }"],
                             env={"RUBY_GC_HEAP_INIT_BYTES": "1048576"})
    assert result.stdout.split() == [str(pool) for pool in range(12)]
    summary = tidemark.summary(result.session)
    assert summary["processes"][0]["tuning"] == ["RUBY_GC_HEAP_INIT_BYTES=1048576"]
    assert summary["gc"]["count"] > 0 and summary["warnings"] == []
    assert "RUBY_GC_HEAP_INIT_BYTES" in tidemark.run("findings", result.session).stdout


def in_read_only_root(tidemark, tree, tmp_options, script):
    """Runs the script with the tree at /mnt, where only /tmp can be written."""
    mounts = f"""mount --bind "$1" /mnt; mount -t tmpfs -o {tmp_options} tmp /tmp
        mount -t tmpfs -o ro home "$HOME"; mount -t tmpfs -o ro cache /var/cache; cd /tmp"""
    return run(tidemark, "unshare", "--mount", "sh", "-ec", f"{mounts}\n{script}", "sh", tree,
               env={"HOME": "/home", "PATH": "/mnt/bin:/usr/bin"})


if os.geteuid() == 0:
    OTHER_RUBY = " ".join([*AS_NOBODY, "ruby --disable-gems -e 'GC.start; puts :ran'"])

    def test_another_user_is_recorded_under_a_read_only_root(tidemark, tree):
        result = in_read_only_root(tidemark, tree, "exec", f"""
            tidemark-cli record -o run -- {OTHER_RUBY} >&2
            tidemark-cli summary run --json""")
        summary = json.loads(result.stdout)
        assert summary["complete"] and summary["gc"]["major_count"] >= 1

    def test_another_user_runs_on_where_tmp_runs_no_code(tidemark, tree):
        result = in_read_only_root(tidemark, tree, "noexec", f"""
            tidemark-cli record -o run -- sh -c "ruby --disable-gems -e GC.start; {OTHER_RUBY}" >&2
            tidemark-cli summary run --json""")
        assert "ran\n" in result.stderr and "Tidemark cannot record ruby" in result.stderr
        assert len(json.loads(result.stdout)["processes"]) == 1

    def test_a_folder_that_another_user_made_gets_no_recorder(tidemark, tree):
        result = in_read_only_root(tidemark, tree, "exec", f"""
            {" ".join(AS_NOBODY)} mkdir tidemark-recorder
            tidemark-cli record -o run -- ruby --disable-gems -e 'print ENV["RUBYOPT"]'
            rmdir tidemark-recorder""")
        assert result.stdout.startswith("-r/mnt/")

    def test_tidemark_runs_as_another_user_with_the_home_of_the_former(tidemark, tree):
        result = in_read_only_root(tidemark, tree, "exec", f"""
            cp -r /mnt public; chmod -R a+rX public; mkdir -m 700 former
            HOME=/tmp/former {" ".join(AS_NOBODY)} public/bin/tidemark-cli record -o run -- \\
                ruby --disable-gems -e GC.start
            tidemark-cli summary run --json""")
        assert json.loads(result.stdout)["gc"]["major_count"] >= 1
