"""A heap snapshot of two million objects beside ObjectSpace.dump_all, and 100 under load.

The program times both by its own clock: its stop is the longest gap in a loop that only reads it.
"""

import json
import os
import statistics
import tempfile
from pathlib import Path

from bench import measure
from support.heap_snapshots import ONE_ARENA, SNAPSHOTS, UNDER_LOAD, UNNOTICED, listed
from support.places import Ruby, rubies
from support.tidemark import Tidemark

ROUNDS = int(os.environ.get("TIDEMARK_BENCH_ROUNDS", 5))
LOADED_SNAPSHOTS, LOADED_OBJECTS = 100, 200_000

PROGRAM = SNAPSHOTS + """
require "json"
require "objspace"
Row = Struct.new(:name, :tags, :owner, :before)
$rows = []
500_000.times { |i| $rows << Row.new("row #{i}", ["tag #{i}", :plain], Row, $rows.last) }
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def timed = (start = now; yield; now - start)

def longest_stop
  longest, last = 0, now
  ask
  until walked?
    1000.times { time = now; longest = time - last if time - last > longest; last = time }
  end
  longest
end

2.times { GC.start }
rounds = Array.new(Integer(ARGV[0])) do
  plain_gc = timed { GC.start }
  dump = timed { File.open("dump.json", "w") { ObjectSpace.dump_all(output: _1) } }
  stop = longest_stop
  # The worst case: a full GC writes to every page while the child still shares them.
  ask
  sleep 0.001 while CONTROL.pread(8, 56) == "\\0" * 8
  gc_beside_child = timed { GC.start }
  sleep 0.01 until walked?
  GC.start
  {dump:, stop:, plain_gc:, gc_beside_child:}
end
puts JSON.generate(rounds)
"""


def compare_with_dump(tidemark: Tidemark, ruby: Ruby) -> None:
    result = tidemark.record([ruby, tidemark.write(PROGRAM), str(ROUNDS)], "--heap")
    rounds = json.loads(result.stdout)
    last = listed(result.session)["snapshots"][-1]

    def median(key: str) -> float:
        return float(statistics.median(row[key] for row in rounds))

    measure.at_least(f"{ruby.label}: millions of objects", last["objects"] / 1e6, 2)
    measure.report(f"{ruby.label}: the stop, in ms", 1000 * median("stop"))
    measure.at_most(f"{ruby.label}: the stop / dump_all's", median("stop") / median("dump"), 0.05)
    measure.at_most(f"{ruby.label}: its size / dump_all's",
                    last["packed_size"] / (tidemark.folder / "dump.json").stat().st_size, 0.1)
    measure.report(f"{ruby.label}: copying pages adds to a full GC, in ms",
                   1000 * (median("gc_beside_child") - median("plain_gc")))


def take_many_under_load(tidemark: Tidemark, ruby: Ruby) -> None:
    program = tidemark.write(f"{UNDER_LOAD}under_load({LOADED_SNAPSHOTS}, {LOADED_OBJECTS})")
    result = tidemark.record([ruby, *ruby.yjit_flags, program], env=ONE_ARENA, timeout=1800)
    whole = sum(row["kept"] == LOADED_OBJECTS for row in listed(result.session)["snapshots"])
    measure.at_least(f"{ruby.label}: whole snapshots under load", whole, LOADED_SNAPSHOTS)
    measure.at_most(f"{ruby.label}: signs of them in the program", result.stdout != UNNOTICED, 0)


def main() -> None:
    for ruby in rubies():
        with tempfile.TemporaryDirectory() as folder:
            tidemark = Tidemark(Path(folder))
            compare_with_dump(tidemark, ruby)
            take_many_under_load(tidemark, ruby)


if __name__ == "__main__":
    main()
