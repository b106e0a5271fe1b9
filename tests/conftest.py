import signal
import subprocess
import sys

import pytest

from support.places import BUILD, rubies
from support.tidemark import Tidemark

pytest_plugins = ["support.applicability"]


@pytest.fixture
def tidemark(tmp_path):
    return Tidemark(tmp_path)


@pytest.fixture(params=rubies(), ids=lambda ruby: ruby.label)
def ruby(request):
    """Runs the test once on each Ruby; `@pytest.mark.rubies` narrows that."""
    return request.param


@pytest.fixture
def any_ruby():
    return rubies()[0]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder, with a space in its name, under which the whole build is installed."""
    root = tmp_path_factory.mktemp("install") / "my programs"
    subprocess.run(
        ["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", root], check=True
    )
    return root


class TapReporter:
    """Reports in the Test Anything Protocol, so that Meson counts each test."""

    def __init__(self):
        self.count = 0

    @staticmethod
    def skip_reason(report):
        reason = report.wasxfail if hasattr(report, "wasxfail") else report.longrepr[2]
        return " ".join(reason.removeprefix("Skipped:").split())

    def report(self, report):
        self.count += 1
        verdict = "not ok" if report.failed else "ok"
        name = report.nodeid.replace("#", "_")
        skip = f" # SKIP {self.skip_reason(report)}" if report.skipped else ""
        print(f"{verdict} {self.count} {name}{skip}")
        if report.failed:
            print(report.nodeid, report.longreprtext, sep="\n", file=sys.stderr)

    def pytest_collectreport(self, report):
        if not report.passed:
            self.report(report)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.report(report)

    def pytest_sessionfinish(self):
        print(f"1..{self.count}")


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true", help="report in TAP")


def pytest_configure(config):
    # Started by nohup or in the background, every program would inherit these as ignored.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    if config.getoption("tap"):
        config.option.verbose = 0  # failed assertions read it, and only the terminal defines it
        config.pluginmanager.register(TapReporter())
