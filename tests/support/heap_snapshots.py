"""Has programs ask for heap snapshots, and lists those of a session."""

import json
import subprocess
from pathlib import Path
from typing import Any

from support.places import BUILD

# Only the window has the button, so a program changes TmControl as that would. A child that has
# finished sets `snapshots_rest_until`.
SNAPSHOTS = f"""
require "{BUILD}/tests/awkward_native.so"
MALLOCS, CRASHES, DIES, HANGS, STOPS = *0..4
class Kept; end
CONTROL = File.open("#{{ENV["TIDEMARK_RECORDING"]}}/control", "r+b")
def ask = (CONTROL.pwrite("\\0" * 8, 64); CONTROL.pwrite((CONTROL.pread(1, 35).ord + 1).chr, 35))
def walked? = CONTROL.pread(8, 64) != "\\0" * 8
def snapshot = (ask; sleep 0.002 until walked?)
def hold_turn = (sleep 0.002 until CONTROL.pread(8, 56) == "\\0" * 8; CONTROL.pwrite("\\1", 56))
"""

# Prints what the program could notice of `count` snapshots, which should be nothing.
UNDER_LOAD = SNAPSHOTS + """
def under_load(count, objects)
  noticed = []
  %w[CHLD ALRM].each { |name| trap(name) { noticed << name } }
  Process.singleton_class.prepend(Module.new { define_method(:_fork) { noticed << :_fork } })
  at_exit { puts "at_exit" }
  ObjectSpace.define_finalizer($finalized = Object.new, proc { puts "finalizer" })
  $stdout.sync = false
  puts "buffered"
  $native = Awkward.new_object(MALLOCS)
  Awkward.churn_malloc
  held = Thread.new { kept = Array.new(objects) { Kept.new }; sleep; kept }
  Thread.pass until held.stop?
  threads = Array.new(3) do
    Thread.new { loop { Array.new(300) { "x" * 2000 }; Fiber.new { Thread.pass }.resume } }
  end
  count.times do
    snapshot
    noticed << Process.wait(-1, Process::WNOHANG)
  rescue Errno::ECHILD
    next
  end
  threads.each(&:kill).each(&:join)
  p noticed + Process.waitall + [Awkward.fork_handlers_run] - [0]
end
"""
UNNOTICED = "buffered\n[]\nat_exit\nfinalizer\n"
ONE_ARENA = {"MALLOC_ARENA_MAX": "1"}


def listed(session: Path | str, *times: float, **options: Any) -> Any:
    """Its "warnings" and "snapshots"."""
    command = [BUILD / "tests/list-heap-snapshots", session, *map(str, times)]
    return json.loads(subprocess.check_output(command, **options))
