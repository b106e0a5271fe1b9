"""Writes seeded Ruby programs that time their own methods, and so know each one's share.

A program repeats its pieces in turn, each for a burst of some tens of microseconds to a few
milliseconds. Nearly all of a piece's time is the self time of one method, though most pieces end by
calling a trivial one, where Ruby checks for interrupts. It prints each thread's seconds by method.
"""

import json
import math
import random
from dataclasses import dataclass
from typing import Any, Callable, Mapping

from support.recorded import own_times_with_waits

GC = "(garbage collection)"
TRIVIAL_CALLS = ["trivial", "Thread.current", "TEXT.encoding", "nil"]
C_CALLS = {
    "Array#include?": "LIST.include?(-1)",
    "Array#sum": "LIST.sum",
    "Array#index": "LIST.index(-1)",
    "String#count": "TEXT.count(LETTERS)",
    "String#sum": "TEXT.sum",
}
WAITS = {
    "Kernel#sleep": "sleep(%f)",
    "IO.select": "IO.select(SILENT, nil, nil, %f)",
}

PRELUDE = """
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def trivial = nil
LIST = Array.new(%d) { |i| i }
TEXT = "tide" * %d
LETTERS = "a-f"
PIPE = IO.pipe
SILENT = PIPE.first(1)
STOP = now + %f

def report(thread, names, spent)
  rows = names.zip(spent).map { |name, seconds| "[#{name.inspect}, #{seconds}]" }
  $stdout.syswrite("[#{thread.inspect}, [#{rows.join(', ')}]]\\n")
end
"""


@dataclass(frozen=True)
class Piece:
    method: str  # whose self time it is
    source: str
    call: str  # runs it `n` times
    burst: float = 0  # seconds; 0 to run it once


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.count = 0

    def name(self, kind: str) -> str:
        self.count += 1
        return f"{kind}_{self.count}"

    def between(self, low: float, high: float) -> float:
        return math.exp(self.random.uniform(math.log(low), math.log(high)))

    def arithmetic(self) -> str:
        lines = "a = (a + 7) % 1000\n" * self.random.randint(500, 900)
        return lines + self.random.choice(TRIVIAL_CALLS)

    def repeated(self, method: str, source: str, call: str) -> Piece:
        driver = self.name("repeat")
        source += f"\ndef {driver}(n) = (({call}; n -= 1) while n > 0)"
        return Piece(method, source, f"{driver}(n)", self.between(50e-6, 3e-3))

    def ruby_method(self, kind: str, body: str) -> Piece:
        name = self.name(kind)
        return self.repeated(f"Object#{name}", f"def {name}(a)\n{body}\nend", f"{name}(n)")

    def straight_line(self) -> Piece:
        return self.ruby_method("straight", self.arithmetic())

    def loop(self) -> Piece:
        return self.ruby_method("loop", "a = 0; a += 1 while a < 3000")

    def block(self) -> Piece:
        iterator = self.random.choice(["4.times", "1.upto(4)", "4.downto(1)"])
        return self.ruby_method("block", f"{iterator} do\n{self.arithmetic()}\nend")

    def allocation(self) -> Piece:
        lines = 'b = [a, {id: a}, [a, a], "#{LETTERS}-#{LETTERS}"]\n' * self.random.randint(8, 30)
        return self.ruby_method("allocate", lines + self.random.choice(TRIVIAL_CALLS))

    def c_call(self) -> Piece:
        method, call = self.random.choice(sorted(C_CALLS.items()))
        return self.repeated(method, "", f"{call}; {self.random.choice(TRIVIAL_CALLS)}")

    def fiber(self) -> Piece:
        inner, name = self.straight_line(), self.name("FIBER")
        source = f"{name} = []\ndef {name.lower()} = " \
                 f"({name}[0] ||= Fiber.new {{ |n| ({inner.call}; n = Fiber.yield) while n }})"
        return Piece(inner.method, f"{inner.source}\n{source}", f"{name.lower()}.resume(n)",
                     inner.burst)

    def beside_new_thread(self) -> Piece:
        """The thread has nothing to do, and ends at the next wait."""
        inner = self.straight_line()
        call = f"Thread.new {{}} if rand < 0.02; {inner.call}"
        return Piece(inner.method, inner.source, call, inner.burst)

    def wait(self) -> Piece:
        method, call = self.random.choice(sorted(WAITS.items()))
        return Piece(method, "", call % self.between(0.5e-3, 3e-3))

    def thread(self, name: str, pieces: list[Piece], allocates: bool) -> str:
        """Only one thread allocates, so every GC is that thread's."""
        gc_time = "GC.total_time / 1e9" if allocates else "0.0"
        turns = "".join(f"""
            n = counts[{i}]; gc = {gc_time}; start = now
            {piece.call}
            took = now - start; gc = {gc_time} - gc
            spent[{i}] += took - gc; spent[-1] += gc
            counts[{i}] = took < {piece.burst} ? n + 1 + n / 8 : n - n / 8"""
                        for i, piece in enumerate(pieces))
        names = json.dumps([piece.method for piece in pieces] + [GC])
        return "\n".join(piece.source for piece in pieces) + f"""
          def run_{name}
            counts = Array.new({len(pieces)}, 1); spent = Array.new({len(pieces) + 1}, 0.0)
            while now < STOP{turns}
            end
            report("{name}", {names}, spent)
          end\n"""

    def prelude(self, seconds: float) -> str:
        return PRELUDE % (self.between(1500, 20_000), self.between(1500, 20_000), seconds)


def mixed_program(seed: int, seconds: float) -> str:
    """One in three has further threads, which compete for the GVL."""
    writer = Writer(seed)
    quiet: list[Callable[[], Piece]] = [
        writer.straight_line, writer.loop, writer.block, writer.c_call, writer.fiber, writer.wait]
    kinds = writer.random.sample([*quiet, writer.allocation, writer.beside_new_thread], k=5)
    source = writer.prelude(seconds) + writer.thread("main", [kind() for kind in kinds], True)
    workers = [writer.name("worker") for _ in range(writer.random.randint(1, 2) * (seed % 3 == 0))]
    for name in workers:
        source += writer.thread(name, [kind() for kind in writer.random.sample(quiet, k=3)], False)
    starts = ", ".join(f"Thread.new {{ Thread.current.name = '{name}'; run_{name} }}"
                       for name in workers)
    return source + f"threads = [{starts}]\nrun_main\nthreads.each(&:join)\n"


def after_wait_program(seed: int, seconds: float) -> tuple[str, str]:
    """A wait, then 100 to 400 microseconds of work. Returns the source and the work's method."""
    writer = Writer(seed)
    work = writer.random.choice([writer.straight_line, writer.loop])()
    work = Piece(work.method, work.source, work.call, writer.between(100e-6, 400e-6))
    thread = writer.thread("main", [writer.wait(), work], True)
    return writer.prelude(seconds) + thread + "run_main\n", work.method


def true_seconds(output: str) -> dict[str, dict[str, float]]:
    """By thread and method, from what a program printed."""
    threads: dict[str, dict[str, float]] = {}
    for line in output.splitlines():
        thread, rows = json.loads(line)
        methods = threads.setdefault(thread, {})
        for method, seconds in rows:
            methods[method] = methods.get(method, 0) + seconds
    return threads


def sampled_seconds(report: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    """The same, from `report --format json`. The main thread's final wait is no part of a piece."""
    return {
        profile["thread_name"]: {name: time for name, time in own_times_with_waits(profile).items()
                                 if name != "Thread#join"}
        for profile in report["thread_profiles"]
    }


def worst_difference(truth: Mapping[str, Mapping[str, float]],
                     sampled: Mapping[str, Mapping[str, float]]) -> tuple[float, str]:
    """In points of a thread's time, with the method. One that was not timed should have none."""
    return max(
        (100 * abs(true.get(method, 0) / sum(true.values())
                   - sampled[thread].get(method, 0) / sum(sampled[thread].values())), method)
        for thread, true in truth.items()
        for method in {*true, *sampled[thread]}
    )
