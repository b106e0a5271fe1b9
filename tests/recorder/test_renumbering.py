"""Programs with many times more stacks and methods than the recorder's tables hold."""

import pytest

from support.recorded import WAIT_FRAMES, collections, methods, stacks, thread_profiles

TABLE_SIZE = 600
SMALL_TABLES = {"TIDEMARK_TEST_TABLE_SIZE": str(TABLE_SIZE)}
STEPS = 3 * TABLE_SIZE

# Each step is a method of its own, and so also a stack of its own.
PRELUDE = f"""
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def spin(seconds) = (stop = now + seconds; nil while now < stop)
def timed = (start = now; yield; $stdout.syswrite("#{{now - start}}\\n"))
STEPS = Array.new({STEPS}) {{ |i| eval("def step#{{i}} = work") }}
def walk = STEPS.each {{ |step| send(step) }}
"""


def record(tidemark, ruby, source, *flags, env=SMALL_TABLES):
    program = tidemark.write(PRELUDE + source)
    return tidemark.record([ruby, *ruby.yjit_flags, program], *flags, env=env)


def assert_nothing_folded(tidemark, session):
    assert not [text for text in tidemark.summary(session)["warnings"] if "size limit" in text]


def calls_by_caller(tidemark, session):
    found = {}
    for profile in thread_profiles(tidemark, session):
        names = {row["id"]: row["name"] for row in profile["methods"]}
        for row in profile["methods"]:
            for edge in row["parents"] if row["name"] not in WAIT_FRAMES else []:
                key = (profile["thread_name"], names[edge["id"]], row["name"])
                found[key] = edge["total_calls"]
    return found


def test_traced_calls_are_those_of_a_table_that_never_fills(tidemark, ruby):
    source = """
        def leaf = 1
        def produce = loop { leaf; Fiber.yield }
        def serve = (leaf while JOBS.pop)
        def work = (PRODUCER.resume; JOBS << 1)
        PRODUCER = Fiber.new { produce }
        JOBS = Queue.new
        server = Thread.new { Thread.current.name = "server"; serve }
        2.times { walk; sleep 0.01 }
        JOBS.close
        server.join
    """
    whole = calls_by_caller(tidemark, record(tidemark, ruby, source, "--mode", "trace",
                                             env={}).session)
    found = calls_by_caller(tidemark, record(tidemark, ruby, source, "--mode", "trace").session)
    assert found == whole
    assert found["server", "Object#serve", "Object#leaf"] == 2 * STEPS
    assert found["main", f"Object#step{STEPS - 1}", "Object#work"] == 2


@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_times_of_running_and_waiting_threads(tidemark, ruby, mode):
    run = record(tidemark, ruby, """
        def work = spin(0.001)
        def wait = GATE.pop
        GATE = Queue.new
        waiter = Thread.new { Thread.current.name = "waiter"; timed { wait } }
        Thread.pass until GATE.num_waiting == 1
        timed { walk }
        GATE.close
        waiter.join
    """, "--mode", mode)
    walked, waited = map(float, run.stdout.split())
    assert_nothing_folded(tidemark, run.session)
    main = methods(tidemark, run.session, thread="main")
    assert main["Object#walk"].total == pytest.approx(walked, rel=0.05)
    assert main["Object#work"].total == pytest.approx(walked, rel=0.1)
    waiter = methods(tidemark, run.session, thread="waiter")
    assert waiter["Thread::Queue#pop"].total == pytest.approx(waited, rel=0.05)
    seen = [stack for stack in stacks(tidemark, run.session) if "Object#work" in stack]
    assert len(seen) > TABLE_SIZE
    assert all("Object#walk;Array#each;" in stack and "Object#step" in stack for stack in seen)


@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_allocations_inside_a_collector_written_in_c(tidemark, ruby, mode):
    run = record(tidemark, ruby, """
        def work = (i = 0; (_ = [i]; i += 1) while i < 600)
        [1].each_index { walk }
    """, "--mode", mode, "--allocations", "--initial", "off", "--collect", "Array#each_index")
    assert_nothing_folded(tidemark, run.session)
    found = methods(tidemark, run.session)
    error = 0.1 if mode == "sample" else 0.001
    assert found["Object#work"].allocations == pytest.approx(600 * STEPS, rel=error)
    assert sum(name.startswith("Object#step") for name in found) > 2 * TABLE_SIZE


def test_every_gc_keeps_its_trigger(tidemark, ruby):
    run = record(tidemark, ruby, """
        some = STEPS.first(700).each_with_index { |step, i| eval("def #{step} = [#{i}, self]") }
        GC.stress = 1 # a minor GC for each object
        some.each { |step| send(step) }
        GC.stress = false
    """, "--mode", "gc")
    assert_nothing_folded(tidemark, run.session)
    triggers = [row["TIDEMARK_TRIGGER"] for row in collections(tidemark, run.session)]
    steps = dict.fromkeys(name for name in triggers if name.startswith("Object#step"))
    assert list(steps) == [f"Object#step{number}" for number in range(700)]


def test_a_forked_child_renumbers_its_own_tables(tidemark, ruby):
    run = record(tidemark, ruby, """
        def work = nil
        walk
        Process.wait(fork { walk })
    """, "--mode", "trace")
    assert_nothing_folded(tidemark, run.session)
    found = methods(tidemark, run.session)
    assert [found[f"Object#step{number}"].calls for number in range(STEPS)] == [2] * STEPS


def test_a_stack_larger_than_the_table_is_folded_only_while_it_lasts(tidemark, ruby):
    run = record(tidemark, ruby, f"""
        def work = nil
        def dive(depth) = depth.zero? ? 50_000.times {{ work }} : dive(depth - 1)
        dive({2 * TABLE_SIZE})
        sleep 1
        walk
    """, "--mode", "trace")
    assert [text for text in tidemark.summary(run.session)["warnings"] if "size limit" in text]
    assert methods(tidemark, run.session)[f"Object#step{STEPS - 1}"].calls == 1
