"""Random programs, checked against a model of the rules that shares nothing with the recorder."""

import fnmatch
import os
import random
from collections import Counter

import pytest

from support.recorded import collector_flags, methods

SEEDS = range(int(os.environ.get("TIDEMARK_PROPERTY_SEEDS", 12)))
N_METHODS = 9
CLASSES = ["Base", "Left", "Right"]  # the last two inherit from the first
EXITS = {"raise": 'raise "x"', "throw": "throw :out", "return": "return", "kill": "Thread.exit"}
WRAPPERS = {
    "rescue": "begin; {}; rescue RuntimeError; end",
    "catch": "catch(:out) {{ {} }}",
    "twice": "[1, 2].each {{ {} }}",
    "break": "[1, 2].each {{ {}; break }}",
    "thread": "Thread.new {{ guard {{ {} }} }}.join",
    "fiber": "Fiber.new {{ guard {{ {} }} }}.resume",
    "enumerator": "Enumerator.new {{ |y| guard {{ {} }}; y << 1 }}.next",
}
STOPS = {"rescue": {"raise"}, "catch": {"throw"}}


class Unwind(Exception):
    pass


class Program:
    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        self.owners = [chance.choice(CLASSES) for _ in range(N_METHODS)]
        self.by_block = [chance.random() < 0.3 for _ in range(N_METHODS)]
        self.bodies = [self.steps(index + 1, may_return=True) for index in range(N_METHODS)]
        self.main = [("thread" if n % 3 == 2 else "guard", self.steps(0)) for n in range(8)]
        self.initially_on = chance.random() < 0.5
        rows = {self.name(): chance.random() < 0.6 for _ in range(chance.randint(2, 6))}
        self.collectors = list(rows.items())

    def name(self):
        owner = self.random.choice([*CLASSES, "", "L*", "Base"])
        method = self.random.choice([f"m{n}" for n in range(N_METHODS)] + ["m*"] * bool(owner))
        return owner + self.random.choice(["#", "::"]) + method if owner else method

    def steps(self, first, depth=0, may_return=False):
        steps = []
        for _ in range(self.random.randint(1, 3) if first < N_METHODS else 0):
            roll = self.random.random()
            if roll < 0.35 and depth < 2:
                kind = self.random.choice(list(WRAPPERS))
                same_stack = kind not in ("thread", "fiber", "enumerator")
                steps.append((kind, self.steps(first, depth + 1, may_return and same_stack)))
            elif roll < 0.88:
                index = self.random.randrange(first, min(N_METHODS, first + 4))
                owner = self.owners[index]
                receiver = self.random.choice(CLASSES) if owner == "Base" else owner
                steps.append(("call", index, receiver))
            else:
                exits = ["raise", "throw", "kill"] + ["return"] * may_return
                steps.append((self.random.choice(exits),))
        return steps

    def text(self, steps):
        return "; ".join(map(self.step_text, steps))

    def step_text(self, step):
        kind = step[0]
        if kind == "call":
            return f"{step[2].upper()}.m{step[1]}"
        if kind == "kill":
            return "Thread.exit if Thread.current != Thread.main && Fiber.current == $first[]"
        return EXITS.get(kind) or WRAPPERS.get(kind, "guard {{ {} }}").format(self.text(step[1]))

    def source(self):
        lines = [
            "class Base; end; class Left < Base; end; class Right < Base; end",
            "BASE, LEFT, RIGHT = Base.new, Left.new, Right.new",
            "$first = -> { Thread.current.thread_variable_get(:first) }",
            "def guard",
            "  Thread.current.thread_variable_set(:first, Fiber.current) unless $first[]",
            "  catch(:out) { yield }",
            "rescue RuntimeError",
            "end",
        ]
        for index, body in enumerate(self.bodies):
            head = f"define_method(:m{index}) do" if self.by_block[index] else f"def m{index}"
            lines.append(f"class {self.owners[index]}; {head}; {self.text(body)}; end; end")
        return "\n".join([*lines, self.text(self.main)])


class Model:
    """Runs a Program on paper."""

    def __init__(self, program):
        self.program = program
        self.counted = Counter()
        self.fired = Counter()
        self.run(program.main, program.initially_on, killable=False)

    def collector_for(self, index, receiver):
        for name, collect in reversed(self.program.collectors):
            owner, _, method = name.replace("::", "#").rpartition("#")
            classes = {self.program.owners[index], receiver}
            if fnmatch.fnmatchcase(f"m{index}", method) and (
                not owner or any(fnmatch.fnmatchcase(name, owner) for name in classes)
            ):
                return name, collect
        return None

    def call(self, index, receiver, on, killable):
        if match := self.collector_for(index, receiver):
            self.fired[match[0]] += 1
            on = match[1]
        if on:
            self.counted[f"{self.program.owners[index]}#m{index}"] += 1
        self.run_until(self.program.bodies[index], on, killable, {"return"})

    def run_until(self, steps, on, killable, stops):
        try:
            self.run(steps, on, killable)
        except Unwind as unwind:
            if unwind.args[0] not in stops:
                raise

    def run(self, steps, on, killable):
        for kind, *details in steps:
            if kind == "call":
                self.call(*details, on, killable)
            elif kind in EXITS:
                if kind != "kill" or killable:
                    raise Unwind(kind)
            elif kind == "thread":
                self.run_until(details[0], self.program.initially_on, True, set(EXITS))
            elif kind in ("guard", "fiber", "enumerator"):
                self.run_until(details[0], on, False, {"raise", "throw"})
            else:
                for _ in range(2 if kind == "twice" else 1):
                    self.run_until(details[0], on, killable, STOPS.get(kind, set()))


@pytest.mark.parametrize("seed", SEEDS)
def test_counts_follow_the_rules(tidemark, ruby, seed):
    program = Program(seed * 100 + sum(ruby.version))
    model = Model(program)
    names = [name if collect else "-" + name for name, collect in program.collectors]
    flags = ["--initial", "on" if program.initially_on else "off", *collector_flags(*names)]
    command = [ruby, "--disable-gems", *ruby.yjit_flags, tidemark.write(program.source())]

    for mode in ("sample", "trace"):
        session = tidemark.record(command, "--mode", mode, *flags).session
        rows = tidemark.summary(session)["collectors"]
        assert {row["name"]: row["calls"] for row in rows if row["calls"]} == model.fired

    traced = methods(tidemark, session) if model.counted else {}
    ours = {name: row.calls for name, row in traced.items() if name.split("#")[0] in CLASSES}
    assert ours == model.counted
