"""Programs that know what each of their lines costs, and the report's figures by line."""

import re

PRELUDE = """
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
TRUTH = Hash.new(0)
def lap(name) = (time = now; TRUTH[name] += time - $lap; $lap = time)
at_exit { TRUTH.each { |name, figure| puts "#{name} #{figure}" } }
TEXT = "tide" * 25_000
def spin(count) = (count -= 1 while count > 0)
def run = yield
"""

# A comment names each line that is timed.
TIMED = PRELUDE + """
def down(depth)
  return spin(60_000) if depth == 0
  down(depth - 1) # recursion
end

def work
  spin(40_000) # callee
  lap :callee
  6.times { TEXT.sum } # c_method
  lap :c_method
  run do
    spin(80_000) # block
  end
  lap :block
  begin
    raise "planted"
  rescue RuntimeError
    lap :rest
    spin(60_000) # clause
    lap :clause
  end
  down(5)
  lap :recursion
  sleep(0.001) # wait
  lap :wait
end

Thread.new do
  sleep # other_thread
end
stop = ($lap = now) + Float(ARGV[0])
while now < stop
  work
  spin(50_000) # top_level
  lap :top_level
end
"""

# A literal that begins its statement is what Ruby before 3.3 puts on the line before.
COUNTED = PRELUDE + """
def make(number)
  a = "text" # string
  b = [number, a] # array
  c = { a: b } # hash
  d = Object.new # object
  e = number.to_s # c_method
  c && d && e
end
60_000.times { make(_1) }
%i[string array hash object c_method].each { TRUTH[_1] = 60_000 }
"""


def straight_program(lengths: list[int]) -> str:
    """Lines of arithmetic, with no call or interrupt check, which cost as their lengths."""
    lines = "".join(f"  {'a = (a + 7) % 1000; ' * length}# line{index}\n"
                    for index, length in enumerate(lengths))
    return f"""{PRELUDE}
def work(a)
{lines}  a
end
stop = now + Float(ARGV[0])
200.times {{ work(_1) }} while now < stop
{lengths}.each_with_index {{ |length, index| TRUTH["line#{{index}}"] = length }}
"""


def truth(output: str) -> dict[str, float]:
    return {name: float(figure) for name, figure in map(str.split, output.splitlines())}


def reported(report: dict, source: str, key: str) -> dict[str, float]:
    """A figure of `report --lines --format json` for each line that `source` names."""
    rows = [row for thread in report["thread_profiles"] for row in thread["lines"]]
    return {
        name[1]: sum(row[key] for row in rows if row["line"] == number)
        for number, text in enumerate(source.splitlines(), 1)
        if (name := re.search(r"# (\w+)$", text))
    }


def points_off(true: dict[str, float], found: dict[str, float]) -> float:
    """The greatest difference between two shares of a line that both have."""
    names = true.keys() & found.keys()
    true_sum, found_sum = (sum(figures[name] for name in names) for figures in (true, found))
    return 100 * max(abs(true[name] / true_sum - found[name] / found_sum) for name in names)
