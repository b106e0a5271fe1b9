"""Each state's share against threads that time themselves, and what following the GVL costs."""

import os
import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from bench import measure
from support import thread_states as states
from support.places import CLI, Ruby, rubies
from support.tidemark import Tidemark

SEEDS = int(os.environ.get("TIDEMARK_STATE_SEEDS", 4))
SECONDS = 3
ROUNDS = 5
DOUBTS = {"unseen": "points that the program could not place",
          "waking": "points woken, with no processor"}

# Each makes as many GVL events as a program can, and prints its CPU seconds.
TIMED = "def cpu = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)\n" \
        "start = cpu\n%s\nprint cpu - start"
HAND_OVERS = {
    "writes to /dev/null": "null = File.open(File::NULL, 'w')\n"
                           "500_000.times { null.syswrite('x') }",
    "two threads' ping-pong": "ping, pong = Queue.new, Queue.new\n"
                              "Thread.new { loop { pong << ping.pop } }\n"
                              "30_000.times { ping << 1; pong.pop }",
}


def plans(seed: int) -> list[str]:
    choose = random.Random(seed).choice
    return [",".join([choose(["0.3", "1", "4", "15"]), choose(["0.5", "3", "10", "40", "0"]),
                      choose(["sleep", "select", "condition"]), choose(["gc", "", ""])])
            for _ in range(choose([2, 3, 4, 6]))]


def errors(tidemark: Tidemark, ruby: Ruby, plan: list[str], prefix: list[str],
           mode: str = "sample") -> dict[str, float]:
    splits = ruby.version >= (3, 2)
    run = tidemark.record([*prefix, ruby, states.PROGRAM, SECONDS, *plan], "--mode", mode,
                          *states.FLAGS)
    truth = states.true_times(run.stdout, splits)
    in_stacks = {name: states.as_in_stacks(times) for name, times in truth.items()}
    compared = {"slices": (states.slice_times(run.session), truth),
                "requests": (states.request_shares(tidemark, run.session), truth),
                f"stacks, {mode}": (states.stack_times(tidemark, run.session, splits), in_stacks)}
    found = {source: max(states.error(ours[name], true[name]) for name in true)
             for source, (ours, true) in compared.items()}
    return found | {"unseen": max(states.shares(times)["unseen"] for times in truth.values()),
                    "waking": max(states.waking_shares(run.stdout).values())}


def report_worst(title: str, runs: list[dict[str, float]]) -> None:
    for source in dict.fromkeys(source for run in runs for source in run):
        worst = 100 * max(run.get(source, 0) for run in runs)
        if source in DOUBTS:
            measure.report(f"{title}: {DOUBTS[source]}", worst)
        else:
            measure.at_most(f"{title}: worst error in points, {source}", worst, 5)


def accuracy(tidemark: Tidemark, ruby: Ruby) -> None:
    runs = [errors(tidemark, ruby, plans(seed), []) for seed in range(SEEDS)]
    report_worst(ruby.label, [*runs, errors(tidemark, ruby, plans(0), [], "trace")])
    with states.beside_a_hog() as pinned:
        report_worst(f"{ruby.label}, beside a hog",
                     [errors(tidemark, ruby, ["30,20,sleep", "10,40,select"], pinned)])
    if ruby.version >= (3, 3):
        report_worst(f"{ruby.label}, M:N threads",
                     [errors(tidemark, ruby, plans(0), ["env", "RUBY_MN_THREADS=1"])])


def cpu_seconds(command: list[str | Path]) -> float:
    return float(subprocess.run(command, check=True, capture_output=True).stdout)


def cost(folder: Path, ruby: Ruby) -> None:
    record: list[str | Path] = [CLI, "record", "--no-settings", "--mode", "gc", "-o",
                                folder / "run", "--"]
    for name, source in HAND_OVERS.items():
        plain: list[str | Path] = [ruby, "-e", TIMED % source]
        times = measure.interleave({"plain": partial(cpu_seconds, plain),
                                    "ours": partial(cpu_seconds, record + plain)}, ROUNDS)
        measure.report(f"{ruby.label}: CPU time recorded / plain, {name}",
                       measure.median_ratio(times["ours"], times["plain"]))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        for ruby in rubies():
            accuracy(tidemark, ruby)
            cost(Path(folder), ruby)


if __name__ == "__main__":
    main()
