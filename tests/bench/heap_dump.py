"""`memory` on a real heap dump, beside JSON.parse of its lines and a dump a tenth of its size.

Usage: heap_dump [MEGABYTES]
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from bench import measure
from support.places import CLI, rubies

ROUNDS = 3
MEGABYTES = 1000

# Records in a cache, which also refer to others anywhere in the heap. Each takes some 2,300 bytes
# of the dump.
GENERATE = """
path, bytes = ARGV[0], Integer(ARGV[1])
class Record
  def initialize(id, other)
    @name = "record #{id}"
    @fields = {title: "title #{id}", tags: ["tag #{id}"]}
    @other = other
  end
end
CACHE, ALL, random = {}, [], Random.new(1)
ObjectSpace.trace_object_allocations_start
((bytes - 5_000_000) / 2300).times do |id|
  ALL << (CACHE["key #{id}".freeze] = Record.new(id, id.even? ? nil : ALL[random.rand(id)]))
end
GC.start
File.open(path, "w") { ObjectSpace.dump_all(output: _1) }
exit!(0)
"""
PARSE = "File.foreach(ARGV[0]) { JSON.parse(_1) }"


def generate(path: Path, megabytes: int) -> Path:
    command = [rubies()[-1], "-robjspace", "-e", GENERATE, str(path), str(megabytes * 10**6)]
    subprocess.run(command, check=True)
    return path


def main(megabytes: int) -> None:
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        large = generate(Path(folder, "large.json"), megabytes)
        small = generate(Path(folder, "small.json"), megabytes // 10)
        size, small_size = large.stat().st_size, small.stat().st_size
        peers = {ruby.label: ruby for ruby in (rubies()[0], rubies()[-1])}
        commands: dict[str, list[object]] = {
            "large": [CLI, "memory", large],
            "small": [CLI, "memory", small],
        }
        for label, ruby in peers.items():
            commands[label] = [ruby, "-rjson", "-e", PARSE, large]
        jobs = {name: partial(measure.run, command) for name, command in commands.items()}
        costs = measure.interleave(jobs, ROUNDS)

    times = {name: [cost.cpu for cost in runs] for name, runs in costs.items()}
    measure.report(f"memory of a dump of {size / 1e6:.0f} MB: CPU seconds", min(times["large"]))
    for label in peers:
        measure.at_least(f"times as fast as JSON.parse of {label}",
                         measure.median_ratio(times[label], times["large"]), 5)
    measure.at_most("peak memory, over the dump's size",
                    max(cost.peak_rss for cost in costs["large"]) / size, 0.5)
    measure.at_most("time for each byte, over that of a tenth of the size",
                    measure.median_ratio(times["large"], times["small"]) * small_size / size, 1.2)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else MEGABYTES)
