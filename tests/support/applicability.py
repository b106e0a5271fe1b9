"""Markers for tests that make no sense on some Rubies or builds.

There such a test is left out, not skipped: a skip means that something is missing, and fails CI.

    @pytest.mark.rubies(since=(3, 2), until=(3, 4))    both ends included; either may be left out
    @pytest.mark.rubies(yjit=True)
    @pytest.mark.asan
"""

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


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "rubies(since, until, yjit): only on these Rubies")
    config.addinivalue_line("markers", "asan: only in a build with AddressSanitizer")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    kept = [item for item in items if _applies(item)]
    config.stash[LEFT_OUT] = bool(items) and not kept
    items[:] = kept


def pytest_sessionfinish(session: pytest.Session) -> None:
    if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and session.config.stash[LEFT_OUT]:
        session.exitstatus = pytest.ExitCode.OK
