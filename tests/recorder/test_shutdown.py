"""GCs while Ruby shuts down are recorded, and every way to end is named truly."""

import signal

import pytest

from support.endings import TELL, assert_whole
from support.places import CASES
from support.recorded import MODES, collector_calls, methods

PRELUDE = TELL + """
def flush = 3.times { GC.start }
def in_ensure(count = 1)
  started = Queue.new
  count.times { Thread.new { begin; started << 1; sleep; ensure; yield; end } }
  count.times { started.pop }
end
def finally(&block) = ObjectSpace.define_finalizer((($kept ||= []) << Object.new).last, block)
def chain(depth) = finally { GC.start; depth > 0 ? chain(depth - 1) : tell }
"""
LATE_WORK = {
    "at_exit": "at_exit { flush; at_exit { flush; tell } }; trap('EXIT') { flush }",
    "threads": "left = 9; in_ensure(9) { GC.start; tell if (left -= 1) == 0 }",
    "finalizers": "left = 3; 3.times { finally { GC.start; tell if (left -= 1) == 0 } }",
    "finalizers of finalizers": "chain(6)",
    "in a child": "Process.wait(fork { in_ensure { flush }; at_exit { flush }; chain(1) }); tell",
}
LIBC = 'require "fiddle"; def c(name) = Fiddle::Function.new(Fiddle.dlopen(nil)[name], [4], 0)\n'
NORMAL_ENDINGS = {
    "abort": ("tell; abort 'no'", 1),
    "exception": ("in_ensure { flush; tell }; raise 'no'", 1),
    "message": ("raise Class.new(RuntimeError) { def to_s = ($told ||= (flush; tell); '') }", 1),
    "overflow": ("def deep = deep; tell; deep", 1),
    "thread raises": ("tell; Thread.abort_on_exception = true; Thread.new { raise }; sleep", 1),
    "sigterm": ("in_ensure { flush; tell }; Process.kill(:TERM, $$); sleep", 128 + signal.SIGTERM),
    "exit! in a thread": ("Thread.new { tell; exit!(3) }.join", 3),
    "exit! in ensure": ("in_ensure { flush; tell; exit!(3) }", 3),
    "exit! in a finalizer": ("finally { flush; tell; exit!(3) }", 3),
    "exec in a thread": ("Thread.new { tell; exec('true') }.join", 0),
    "C's exit": (LIBC + "tell; c('exit').(6)", 6),
    "fork without a block": ("pid = fork; flush; tell; Process.wait(pid) if pid", 0),
    "failed spawns": ("system('/none'); spawn('/none') rescue exec('/none') rescue tell", 0),
}


@pytest.mark.parametrize("mode", MODES)
def test_the_shutdown_case(tidemark, ruby, mode):
    result = tidemark.record([ruby, CASES / "harm/shutdown_gc.rb"], "--mode", mode,
                             "--collect", "Object#flush")
    summary = tidemark.summary(result.session)
    (process,) = summary["processes"]
    assert process["earlier_gc_count"] + process["gc_count"] == int(result.stdout.split()[1])
    assert process["missed_gc_count"] == 0 and summary["warnings"] == []
    assert collector_calls(tidemark, result.session) == {"Object#flush": 2}
    if mode == "trace":
        assert methods(tidemark, result.session)["GC.start"].calls == 6


@pytest.mark.parametrize("work", LATE_WORK)
def test_late_gcs_are_recorded(tidemark, ruby, work):
    mode = MODES[(list(LATE_WORK).index(work) + ruby.version[1]) % len(MODES)]
    program = tidemark.write(PRELUDE + LATE_WORK[work])
    result = tidemark.record([ruby, "--disable-gems", program], "--mode", mode)
    assert_whole(tidemark, result.session, result.stdout)


def test_shutdown_under_gc_stress(tidemark, ruby):
    program = tidemark.write(PRELUDE + "in_ensure { GC.start }; GC.stress = true")
    assert tidemark.record([ruby, "--disable-gems", program]).stderr == ""


def test_a_gap_at_shutdown_is_not_blamed_on_ractors(tidemark, ruby):
    """A library that is loaded first has the last at_exit block, after the recorder's."""
    early = tidemark.write(PRELUDE + "at_exit { flush; in_ensure { flush }; chain(0) }")
    result = tidemark.record([ruby, "--disable-gems", "-r", early, "-e", "1"], "--mode", "gc")
    summary = tidemark.summary(result.session)
    (process,) = summary["processes"]
    counts = [process[key] for key in ("earlier_gc_count", "gc_count", "missed_gc_count")]
    assert sum(counts) == int(result.stdout.split()[1]) and counts[1] >= 3
    assert len(summary["warnings"]) == (counts[2] > 0)
    assert all("missed as Ruby shut down" in text for text in summary["warnings"])


@pytest.mark.parametrize("ending", NORMAL_ENDINGS)
def test_a_normal_ending_gives_a_whole_session(tidemark, ruby, ending):
    code, status = NORMAL_ENDINGS[ending]
    flags = [] if "fiddle" in code else ["--disable-gems"]
    program = tidemark.write(f"{PRELUDE}flush\n{code}")
    result = tidemark.record([ruby, *flags, program], status=status)
    assert_whole(tidemark, result.session, result.stdout)


@pytest.mark.parametrize("code, status, words", [
    ("Process.kill(:KILL, $$); sleep", 137, "killed by signal SIGKILL"),
    ("trap(:TERM, 'SYSTEM_DEFAULT'); Process.kill(:TERM, $$); sleep", 143, "by signal SIGTERM"),
    ("%i[CORE FSIZE].each { Process.setrlimit(_1, 0) }; File.write('a', 'b')", 153, "SIGXFSZ"),
    (LIBC + "c('_exit').(137)", 137, "left Ruby without its clean-up"),
    ("Process.wait(fork { Process.kill(:KILL, $$); sleep })", 0, "1 process was killed"),
])
def test_an_abrupt_ending_is_named(tidemark, any_ruby, code, status, words):
    result = tidemark.record([any_ruby, "-e", code], status=status)
    summary = tidemark.summary(result.session)
    (warning,) = summary["warnings"]
    assert words in warning and warning in result.stderr and not summary["complete"]
