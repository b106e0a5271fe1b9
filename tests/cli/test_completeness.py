"""CI's check that nothing went untested, on a small project that Meson really builds and tests."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from support.places import SUPPORTED, TESTS, rubies

MESON_BUILD = """
project('sample', 'c')
unit = executable('unit', 'unit.c', dependencies: dependency('glib-2.0'))
test('unit', unit, protocol: 'tap')
foreach name : ['rubies', 'asan']
  test(name, find_program('%s'), protocol: 'tap',
       args: ['-B', '-m', 'pytest', '--tap', '-p', 'no:terminal', files('test_' + name + '.py')])
endforeach
"""
UNIT = """
#include <glib.h>
static gboolean wants(const char *gap) { return g_strcmp0(g_getenv("GAP"), gap) == 0; }
static void test_sums(void) {
  if (wants("g_test_skip")) g_test_skip("no abacus");
  if (wants("g_test_incomplete")) g_test_incomplete("no abacus");
}
int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  if (!wants("no unit test")) g_test_add_func("/sums", test_sums);
  return g_test_run();
}
"""
ON_RUBIES = """
import os, pytest
def test_each(ruby): pass
@pytest.mark.rubies(since=(3, 2), until=(3, 3))
def test_range(ruby): assert ruby.version in [(3, 2), (3, 3)]
@pytest.mark.rubies(yjit=True)
def test_yjit(ruby): assert ruby.yjit_flags
def test_sums():
    if os.environ["GAP"] in ("skip", "xfail"):
        getattr(pytest, os.environ["GAP"])("no abacus")
"""
ON_ASAN = "import pytest\n@pytest.mark.asan\ndef test_leaks(): assert False"
# Answers the two questions that the tests ask of a Ruby.
RUBY = '#!/bin/sh\ncase "$2" in --yjit) exit {yjit_status} ;; *) printf {version}.0 ;; esac\n'


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name in ("conftest.py", "pytest.ini"):
        shutil.copy(TESTS / name, folder)
    (folder / "support").symlink_to(TESTS / "support")
    files = {"meson.build": MESON_BUILD % sys.executable, "unit.c": UNIT,
             "test_rubies.py": ON_RUBIES, "test_asan.py": ON_ASAN,
             "build/app/cli/tidemark-cli": "built without a sanitizer"}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    subprocess.run(["meson", "setup", "build"], cwd=folder, check=True, capture_output=True)
    return folder


def check(project, env, *builds):
    command = [sys.executable, "-B", TESTS / "completeness.py", *builds]
    result = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)
    assert result.returncode == (1 if result.stderr else 0)
    return result.stderr.splitlines()


def gaps(project, store, gap="", missing=None, without_yjit=((3, 2),)):
    for version in set(SUPPORTED) - {missing}:
        ruby = store / "{}.{}/bin/ruby".format(*version)
        ruby.parent.mkdir(parents=True)
        status = int(version in without_yjit)
        ruby.write_text(RUBY.format(version=ruby.parts[-3], yjit_status=status))
        ruby.chmod(0o755)
    env = {**os.environ, "GAP": gap, "TIDEMARK_RUBY_STORE": str(store),
           "TIDEMARK_BUILD": str(project / "build"),
           "PATH": f"{store}/3.1/bin:{os.environ['PATH']}"}
    run = subprocess.run(["meson", "test", "-C", "build", "--print-errorlogs"], cwd=project,
                         env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    return check(project, env, "build")


def test_what_does_not_apply_is_no_gap(project, tmp_path):
    assert gaps(project, tmp_path) == []
    log = (project / "build/meson-logs/testlog.json").read_text()
    assert (log.count("test_each["), log.count("test_range["), log.count("test_yjit[")) == (5, 2, 4)


@pytest.mark.parametrize("gap, words", [
    ("skip", ["test_rubies.py::test_sums", "no abacus"]),
    ("xfail", ["test_rubies.py::test_sums"]),
    ("g_test_skip", ["/sums", "no abacus"]),
    ("g_test_incomplete", ["/sums", "no abacus"]),
    ("no unit test", ["unit", "the whole program"]),
])
def test_a_skipped_test_is_named(project, tmp_path, gap, words):
    first = gaps(project, tmp_path, gap)[0]
    assert first.startswith("build: skipped in") and all(word in first for word in words)


def test_a_missing_ruby_and_a_lost_yjit_are_named(project, tmp_path):
    assert gaps(project, tmp_path, missing=(3, 3), without_yjit=[(3, 2), (4, 0)]) == [
        "build: no test ran on Ruby 3.3", f"build: Ruby 4.0 has no YJIT: {tmp_path}/4.0/bin/ruby"]
    (tmp_path / "later").symlink_to(project / "build")
    assert check(project, None, "unbuilt", tmp_path / "later") == ["unbuilt: no test ran"]


@pytest.mark.parametrize("flags", [[], ["--every-ruby"]], ids=["in-turn", "every-ruby"])
def test_statistical_tests_take_the_rubies_in_turn(project, flags):
    (project / "test_turns.py").write_text(
        "import pytest\n@pytest.mark.statistical\n"
        "@pytest.mark.parametrize('case', range(5))\ndef test_shares(ruby, case): pass")
    listed = subprocess.check_output(
        [sys.executable, "-B", "-m", "pytest", "-q", "--collect-only", "test_turns.py", *flags],
        cwd=project, text=True)
    labels = re.findall(r"ruby\d\.\d", listed)
    assert set(labels) == {ruby.label for ruby in rubies()}
    assert len(labels) == 5 * (len(rubies()) if flags else 1)
