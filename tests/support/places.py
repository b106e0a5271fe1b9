"""Where the built programs, the test data and the Ruby interpreters are."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
SOURCE = TESTS.parent
BUILD = Path(os.environ.get("TIDEMARK_BUILD", SOURCE / "build")).resolve()
CLI = BUILD / "app/cli/tidemark-cli"
APP = BUILD / "ui/tidemark"
WORKLOADS = TESTS / "workloads"
FIXTURES = TESTS / "fixtures"
CASES = FIXTURES / "cases"
EXAMPLE = SOURCE / "data/examples/example.tidemark"
RUBY_STORE = Path(os.environ.get("TIDEMARK_RUBY_STORE", Path.home() / ".cache/tidemark/rubies"))

Version = tuple[int, int]
SUPPORTED: list[Version] = [(3, 1), (3, 2), (3, 3), (3, 4), (4, 0)]


class Ruby(str):
    """An interpreter's path, with its version as (major, minor)."""

    @functools.cached_property
    def version(self):
        text = subprocess.check_output([self, "--disable-gems", "-e", "print RUBY_VERSION"])
        return tuple(int(part) for part in text.split(b".")[:2])

    @functools.cached_property
    def yjit_flags(self):
        probe = [self, "--disable-gems", "--yjit", "-e", "exit RubyVM::YJIT.enabled?"]
        return ["--yjit"] if subprocess.run(probe, capture_output=True).returncode == 0 else []

    @property
    def label(self):
        return "ruby{}.{}".format(*self.version)


@functools.cache
def rubies():
    """One supported Ruby of each version, from the PATH and from RUBY_STORE/*/bin."""
    paths = [*sorted(RUBY_STORE.glob("*/bin/ruby")), shutil.which("ruby")]
    found = {ruby.version: ruby for ruby in (Ruby(path) for path in paths if path)}
    return [found[version] for version in sorted(found) if version in SUPPORTED]
