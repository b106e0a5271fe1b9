"""The method names that are read from a folder's source."""

import json
import os
import subprocess

from support.places import WORKLOADS


def names(tidemark, folder):
    return tidemark.run("collectors", "names", folder).stdout.split()


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_they_are_the_methods_that_ruby_defines(tidemark, any_ruby):
    folder = (tidemark.folder / "app").resolve()
    source = (WORKLOADS / "many_definitions.rb").read_text()
    write(folder / "a.rb", source)
    truth = subprocess.check_output([
        any_ruby, "-W0", "-r", folder / "a.rb", "-r", WORKLOADS / "defined_methods.rb",
        "-e", "DefinedMethods.report(ARGV[0])", folder])
    written = sorted(json.loads(truth)["written"])
    assert len(written) == 25
    assert sorted(names(tidemark, folder)) == written
    (folder / "a.rb").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert sorted(names(tidemark, folder)) == written


def test_only_the_projects_own_files_are_read_and_none_is_run(tidemark):
    folder = tidemark.folder / "app"
    write(folder / "lib/a.rb", f"File.write('{folder}/ran', '')\nclass A\n  def a\n")
    for place in ("vendor/gem", "web/node_modules", ".git", "tmp", "log", "coverage"):
        write(folder / place / "b.rb", "def skipped; end")
    write(folder / "notes.txt", "def skipped; end")
    (folder / "circle").symlink_to(folder)
    os.mkfifo(folder / "pipe.rb")
    (folder / "bytes.rb").write_bytes(b"\xff\0def \xfe" * 9)
    write(folder / "deep.rb", '"#{' * 100_000 + "module A\n" * 10_000)
    assert tidemark.json("collectors", "names", folder, "--json") == {
        "complete": True, "methods": [{"name": "A#a", "file": "lib/a.rb"}]}
    assert not (folder / "ran").exists()

    write(folder / "huge.rb", "def huge; end\n" + "#" * (1 << 20))
    result = tidemark.run("collectors", "names", folder)
    assert result.stdout == "A#a\n" and "past a limit" in result.stderr


def test_the_home_folder_is_not_searched_in_depth(tidemark):
    write(tidemark.home / "a.rb", "def near; end")
    write(tidemark.home / "project/b.rb", "def far; end")
    assert names(tidemark, tidemark.home) == ["Object#near"]
