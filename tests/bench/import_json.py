"""`summary` on 100 MB of raw_data as JSON, beside Ruby's JSON.parse and a tenth of that size."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from bench import measure
from support.places import CLI, rubies

ROUNDS = 5
MEGABYTES = 100

# Real records, over and over, with new times of full precision so that none is a repeat.
GENERATE = """
path, bytes = ARGV[0], Integer(ARGV[1])
GC::Profiler.enable
Array.new(5000) { |i| "s#{i}" } while GC::Profiler.raw_data.size < 50
real, random, clock = GC::Profiler.raw_data[..-2], Random.new(1), 0
File.open(path, "w") do |file|
  real.cycle.with_index do |record, index|
    start = (clock += random.rand(1_000_000..9_000_000)) * 1e-9
    finish = (clock += random.rand(200_000..5_000_000)) * 1e-9
    file << (index.zero? ? "[" : ",")
    file << JSON.generate(record.merge(GC_TIME: finish - start, GC_INVOKE_TIME: start))
    break if file.pos >= bytes
  end
  file << "]"
end
"""


def generate(path: Path, megabytes: int) -> Path:
    command = [rubies()[-1], "-rjson", "-e", GENERATE, str(path), str(megabytes * 10**6)]
    subprocess.run(command, check=True)
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        large = generate(Path(folder, "large.json"), MEGABYTES)
        small = generate(Path(folder, "small.json"), MEGABYTES // 10)
        peers = {ruby.label: ruby for ruby in (rubies()[0], rubies()[-1])}
        commands: dict[str, list[object]] = {
            "large": [CLI, "summary", large],
            "small": [CLI, "summary", small],
        }
        for label, ruby in peers.items():
            commands[label] = [ruby, "-rjson", "-e", "JSON.parse(File.read(ARGV[0]))", large]
        jobs = {name: partial(measure.run, command) for name, command in commands.items()}
        costs = measure.interleave(jobs, ROUNDS)

    times = {name: [cost.cpu for cost in runs] for name, runs in costs.items()}
    memory = {name: [float(cost.peak_rss) for cost in runs] for name, runs in costs.items()}
    measure.report(f"summary of {MEGABYTES} MB: CPU seconds", min(times["large"]))
    measure.report(f"summary of {MEGABYTES} MB: peak MB", max(memory["large"]) / 1e6)
    for label in peers:
        measure.at_least(f"times as fast as JSON.parse of {label}",
                         measure.median_ratio(times[label], times["large"]), 3)
        measure.at_most(f"share of the memory of JSON.parse of {label}",
                        measure.median_ratio(memory["large"], memory[label]), 0.333)
    measure.at_most("time for ten times the input, over ten times the time",
                    measure.median_ratio(times["large"], times["small"]) / 10, 1.2)


if __name__ == "__main__":
    main()
