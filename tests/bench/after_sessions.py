"""How fast a program is after a session, over its speed before, and what many sessions leave."""

import tempfile
from pathlib import Path

from bench import measure
from support.obeying import standing_by
from support.places import Ruby, rubies
from support.tidemark import Tidemark

MANY = 200
PROGRAM = """
class Cart
  attr_reader :size
  def initialize = @size = 3
  def tax(price) = price * 19 / 100
  def total(price) = price + tax(price) + size + price.abs
end
CART = Cart.new
def work(count = 20_000) = (CART.total(count) while (count -= 1) > 0)
def cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
def seconds = Array.new(100) { start = cpu; work; cpu - start }.min
def sizes
  GC.start
  { "live objects" => GC.stat(:heap_live_slots),
    "resident KB" => File.read("/proc/self/status")[/VmRSS:\\s*(\\d+)/, 1].to_i }
end
"""

SESSIONS = [
    ("samples", "sample", []),
    ("a collector", "sample", ["Cart#t*"]),
    ("a collector on an attribute", "sample", ["Cart#size"]),
    ("a trace", "trace", []),
]


def measure_speeds(tidemark: Tidemark, ruby: Ruby, flags: list[str]) -> None:
    with standing_by(tidemark, [ruby, *flags], PROGRAM) as program:
        label, before = " ".join([ruby.label, *flags]), program("seconds")
        if flags:
            # YJIT's second compilation need not be as good as its first, so that is the peer.
            program("TracePoint.new(:call) {}.enable(target: Ractor.method(:new)) {}")
            first, before = before, program("seconds")
            measure.report(f"{label}: time after any TracePoint", before / first)
        for name, mode, collectors in SESSIONS:
            with program.session(*collectors, mode=mode, initial="on"):
                program("3.times { work }")
            title = f"{label}: time after {name}"
            if flags and ruby.version == (3, 1):  # whose YJIT does not recover from two restarts
                measure.report(title, program("seconds") / before)
            else:
                measure.at_most(title, program("seconds") / before, 1.1)


def measure_growth(tidemark: Tidemark, ruby: Ruby) -> None:
    flags = ruby.yjit_flags if ruby.version > (3, 1) else []
    with standing_by(tidemark, [ruby, *flags], PROGRAM) as program:
        sizes = []
        for _ in range(2):  # in the first round, the heap grows to hold the garbage
            for _ in range(MANY):
                with program.session("Cart#t*", mode="sample"):
                    program("200.times { CART.total(1) }")
            sizes.append(program("sizes"))
        for name, limit in ("live objects", 0.1), ("resident KB", 2):
            measure.at_most(f"{ruby.label}: {name} gained by each session",
                            (sizes[1][name] - sizes[0][name]) / MANY, limit)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        for ruby in rubies():
            measure_speeds(tidemark, ruby, [])
            if ruby.yjit_flags:
                measure_speeds(tidemark, ruby, ruby.yjit_flags)
            measure_growth(tidemark, ruby)


if __name__ == "__main__":
    main()
