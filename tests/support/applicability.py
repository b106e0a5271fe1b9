"""Markers for tests that make no sense on some Rubies or builds.

There such a test is left out, not skipped: a skip means that something is missing, and fails CI.

    @pytest.mark.rubies(since=(3, 2), until=(3, 4))    both ends included; either may be left out
    @pytest.mark.rubies(yjit=True)
    @pytest.mark.asan

A slow test of a figure against a program's own timers or counters is statistical. It runs on one
Ruby, and such tests take the Rubies in turn; `./dev bench every_ruby` runs them on all.

    @pytest.mark.statistical
"""

import collections
import functools

import pytest

from support.places import CLI, SUPPORTED, Ruby, Version

LEFT_OUT = pytest.StashKey[bool]()


def _suits(ruby: Ruby, since: Version = SUPPORTED[0], until: Version = SUPPORTED[-1],
           yjit: bool = False) -> bool:
    if not any(since <= version <= until for version in SUPPORTED):
        raise pytest.UsageError(f"no supported Ruby lies between {since} and {until}")
    return since <= ruby.version <= until and (not yjit or bool(ruby.yjit_flags))


@functools.cache
def _has_asan() -> bool:
    return b"__asan_init" in CLI.read_bytes()


def _applies(item: pytest.Item) -> bool:
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    for marker in item.iter_markers("rubies"):
        if "ruby" not in parameters:
            raise pytest.UsageError(f"{item.nodeid} is marked `rubies`, but takes no `ruby`")
        if not _suits(parameters["ruby"], *marker.args, **marker.kwargs):
            return False
    return not item.get_closest_marker("asan") or _has_asan()


def _take_rubies_in_turn(items: list[pytest.Item]) -> list[pytest.Item]:
    alike: dict[str, list[pytest.Item]] = collections.defaultdict(list)
    for item in items:
        parameters = dict(item.callspec.params) if hasattr(item, "callspec") else {}
        if parameters.pop("ruby", None) and item.get_closest_marker("statistical"):
            alike[f"{item.nodeid.partition('[')[0]} {parameters}"].append(item)
    others = {item for turn, runs in enumerate(alike.values()) for item in runs
              if item is not runs[turn % len(runs)]}
    return [item for item in items if item not in others]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--every-ruby", action="store_true", help="for statistical tests too")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "rubies(since, until, yjit): only on these Rubies")
    config.addinivalue_line("markers", "asan: only in a build with AddressSanitizer")
    config.addinivalue_line("markers", "statistical: on one Ruby, unless with --every-ruby")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    kept = [item for item in items if _applies(item)]
    config.stash[LEFT_OUT] = bool(items) and not kept
    items[:] = kept if config.getoption("every_ruby") else _take_rubies_in_turn(kept)


def pytest_sessionfinish(session: pytest.Session) -> None:
    if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and session.config.stash[LEFT_OUT]:
        session.exitstatus = pytest.ExitCode.OK
