"""What the readings of resident memory's parts cost a program with a large, fragmented heap.

The program reads the CPU time of the recorder's thread from /proc. It also times a loop of malloc
calls, whose longest turn shows how long a probe keeps the arena locked.
"""

import json
import subprocess
import tempfile
from pathlib import Path

from bench import measure
from support.places import CLI, rubies

PROGRAM = """
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def others_cpu
  threads = Dir["/proc/self/task/*"] - ["/proc/self/task/#$$"]
  threads.sum { File.read("#{_1}/schedstat").to_i } / 1e9
end
kept = Array.new(Integer(ARGV[0])) { "x" * 2000 }
kept.each_with_index { |text, i| text.clear if i.odd? }
began, cpu, longest = now, others_cpu, 0
while (before = now) < began + 12
  kept << ("x" * 2000)
  ("y" * 5000).clear
  longest = [longest, now - before].max
  sleep 0.001
end
print [(others_cpu - cpu) / (now - began), longest]
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        record = [CLI, "record", "--no-settings", "--mode", "gc", "-o", Path(folder) / "run"]
        for name, strings in (("small heap", 0), ("400 MB with 100,000 holes", 200_000)):
            command = [*record, "--", rubies()[0], "-e", "GC.disable", "-e", PROGRAM, strings]
            share, longest = json.loads(subprocess.check_output([str(word) for word in command]))
            measure.at_most(f"{name}: all the recorder's thread's CPU / time", share, 0.01)
            measure.report(f"{name}: longest wait for malloc, in ms", 1000 * longest)


if __name__ == "__main__":
    main()
