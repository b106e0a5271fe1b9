"""Sampled objects, beside what Ruby itself says of their lines, classes, sizes and lives."""

import subprocess

import pytest

from support import chunks
from support.listed_objects import LEAKS, alive_bytes, count, exact_leaks, list_objects
from support.made_session import MadeSession
from support.places import BUILD
from support.recorded import PAUSE
from support.tidemark import wait_until


def record(tidemark, ruby, source, *flags):
    """The listing, a function that gives a marked line's objects, and what the program printed."""
    program = tidemark.write(source)
    result = tidemark.record([ruby, "--disable-gems", "-W0", program], *(flags or ["--heap"]))
    listing = list_objects(result.session)

    def made_at(mark, class_name=None):
        return [one for one in listing.made_at(program, mark)
                if class_name in (None, one.class_name)]

    return listing, made_at, result.stdout


def alive(objects):
    return [one for one in objects if one.is_alive]


def test_leaked_bytes_per_line_are_near_an_exact_count(tidemark, ruby):
    command = [ruby, "--disable-gems", *ruby.yjit_flags, LEAKS, 150]
    listing = list_objects(tidemark.record(command, "--heap", "--mode", "gc").session)
    exact = exact_leaks(command)
    for mark in "buffer", "large", "small", "uneven":
        estimate, deviation = alive_bytes(listing.made_at(LEAKS, mark))
        # A busy machine gets fewer samples. `heap_accuracy` holds the tighter target.
        assert abs(estimate - exact[mark]) < max(0.1 * exact[mark], 6 * deviation), mark
    garbage = listing.made_at(LEAKS, "garbage")
    assert len(alive(garbage)) <= 2 and len(garbage) < 0.9 * count(garbage)


def test_classes_are_named_and_none_is_kept_alive(tidemark, ruby):
    _, made_at, output = record(tidemark, ruby, """
    class Plain; end
    one = Plain.new # singleton
    def one.special = 1
    nameless = Struct.new(:a).new(1) # anonymous
    later = Class.new
    named = later.new # named
    Later = later
    def capture(a) = -> { a } # closure
    closure = capture(1)
    seen = ObjectSpace::WeakMap.new
    100.times { seen[Class.new.new.class] = true }
    3.times { GC.start }
    puts seen.keys.size
    """)
    assert len(alive(made_at("singleton", "Plain"))) == 1
    assert len(alive(made_at("anonymous", "(anonymous Struct)"))) == 1
    assert len(alive(made_at("named", "Later"))) == 1
    assert {one.class_name for one in made_at("closure")} >= {"Proc", "(imemo env)"}
    assert int(output) < 10


@pytest.mark.parametrize("mode", ["gc", "sample", "trace"])
def test_only_what_is_made_while_on_is_sampled_and_it_is_still_followed(tidemark, any_ruby, mode):
    _, made_at, _ = record(tidemark, any_ruby, PAUSE + """
    def wanted = Array.new(20) { Object.new } # on
    def paused = Object.new # paused
    kept = wanted
    other = Object.new # off
    pause(1)
    paused
    kept.fill(nil, 5)
    GC.start
    """, "--heap", "--mode", mode, "--initial", "off", "--collect", "wanted", "--collect", "paused")
    assert len(made_at("on", "Object")) == 20
    assert 5 <= len(alive(made_at("on", "Object"))) <= 7
    assert made_at("off") == made_at("paused") == []


@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_allocations_have_lines_classes_and_bytes_but_no_lives(tidemark, any_ruby, mode):
    _, made_at, output = record(tidemark, any_ruby, """
    require "objspace"
    def make = Array.new(1000) # made
    30.times { make; GC.start(full_mark: false) }
    puts ObjectSpace.memsize_of(Array.new(1000))
    """, "--allocations", "--mode", mode)
    arrays = made_at("made", "Array")
    assert [one.size for one in arrays] == [int(output)] * 30
    assert not any(one.is_alive or one.freed for one in arrays)


def test_sampled_objects_add_no_method_to_a_trace(tidemark, any_ruby):
    command = [any_ruby, "--disable-gems", tidemark.write("def make = [+'a']\n9.times { make }\n")]

    def calls(*flags):
        session = tidemark.record(command, "--mode", "trace", *flags).session
        (profile,) = tidemark.json("report", session, "--format", "json")["thread_profiles"]
        return {method["name"]: method["total_calls"] for method in profile["methods"]}

    assert calls("--heap") == calls()


def test_objects_are_followed_through_stress_compaction_and_overflow(tidemark, ruby):
    listing, made_at, output = record(tidemark, ruby, """
    require "objspace"
    def pair = [String.new(capacity: 900), Object.new] # moved
    pairs = Array.new(100) { pair }
    kept = pairs.map(&:first)
    pairs.each { |both| both.each(&:object_id) }
    pairs.clear
    GC.verify_compaction_references(toward: :empty, double_heap: true)
    GC.auto_compact = true
    GC.stress = true
    3.times { Class.new { def a = [{}, /#{1}/, Time.now] }.new.a }
    GC.stress = false
    def dive(depth) = [depth].each { dive(depth + 1) }
    begin; dive(0); rescue SystemStackError; end
    kept.fill(nil, 60).first(60).each { |text| text << "x" * 5000 }
    GC.compact
    puts ObjectSpace.memsize_of(kept[0])
    """)
    sizes = [one.size for one in alive(made_at("moved", "String"))]
    assert sizes.count(int(output)) == 60 and len(sizes) < 63
    assert len(alive(made_at("moved", "Object"))) < 3
    assert listing.followed_until == [None]


def test_a_child_has_only_its_own_objects_and_exit_frees_none(tidemark, ruby):
    _, made_at, _ = record(tidemark, ruby, """
    def make = Array.new(20) { Object.new } # made
    kept = make
    Process.wait(fork { kept.clear; kept = make.first(10); GC.start; exit! })
    ObjectSpace.define_finalizer($last = +"", proc { kept.clear; GC.start })
    """)
    parent, child = ([one for one in made_at("made", "Object") if one.process == process]
                     for process in (0, 1))
    assert len(alive(parent)) == len(parent) == len(child) == 20
    assert len(alive(child)) >= 10 and all(one.size for one in child)


def test_following_ends_at_the_first_ractor(tidemark, ruby):
    listing, made_at, _ = record(tidemark, ruby, """
    kept = Array.new(20) { Object.new } # before
    ractor = Ractor.new { Ractor.receive; GC.start }
    kept.clear
    ractor.send(Object.new) # after
    ractor.respond_to?(:value) ? ractor.value : ractor.take
    GC.compact
    """)
    before = made_at("before", "Object")
    assert len(alive(before)) == 20 and made_at("after") == []
    assert listing.followed_until[0] > max(one.born for one in before)
    assert any("beside a Ractor" in warning for warning in listing.warnings)


def test_following_ends_before_a_gc_that_was_not_announced(tidemark, any_ruby):
    listing, _, _ = record(tidemark, any_ruby, f"""
    require "{BUILD}/tests/sized_native"
    Array.new(100) {{ Object.new }}
    collect_inside_hook
    GC.compact
    """)
    assert listing.followed_until[0] is not None
    assert any("without announcing" in warning for warning in listing.warnings)


def test_following_ends_when_the_table_is_full(tidemark, any_ruby):
    tidemark.env |= {"TIDEMARK_TEST_TABLE_SIZE": "40"}
    listing, made_at, output = record(tidemark, any_ruby, """
    kept = Array.new(100_000) { Object.new }
    Object.new # after
    puts kept.size
    kept.clear
    GC.start
    """, "--heap", "--mode", "gc")
    assert int(output) == 100_000 and made_at("after") == []
    assert len(alive(listing.objects)) == 40
    assert listing.followed_until[0] >= max(one.born for one in listing.objects)
    assert any("the limit of 40." in warning for warning in listing.warnings)


def test_classes_past_the_limit_share_a_name(tidemark, any_ruby):
    tidemark.env |= {"TIDEMARK_TEST_TABLE_SIZE": "100"}
    listing, _, _ = record(tidemark, any_ruby, """
    names = Array.new(150) { |i| "Kind#{i}".tap { Object.const_set(_1, Class.new) } }
    eval(names.map { "#{_1}.new" }.join(";"))
    """, "--allocations")
    names = {one.class_name for one in listing.objects}
    assert len(names) <= 101 and names >= {"Kind0", "Kind50", "(other classes)"}
    assert "Kind149" not in names
    assert any("too many classes" in warning for warning in listing.warnings)


def test_objects_are_recovered_after_tidemark_and_the_program_are_killed(tidemark, any_ruby):
    program = tidemark.write("""
    def make = Array.new(20) { Object.new } # made
    $kept = make
    puts :ready
    $stdout.flush
    $stdin.gets
    $kept += make
    $kept.fill(nil, 30)
    GC.start
    Process.kill(:KILL, $$)
    """)
    with tidemark.start_recording([any_ruby, "--disable-gems", program], "--heap",
                                  stdin=subprocess.PIPE) as cli:
        assert cli.stdout.readline() == "ready\n"
        cli.kill()
        cli.wait()
        cli.communicate("go\n")
    wait_until(lambda: program.name in tidemark.run("recover", "--list").stdout)
    made = [one for one in list_objects(tidemark.run("recover").stdout.strip()).made_at(
        program, "made") if one.class_name == "Object"]
    assert len(made) == 40 and 30 <= len(alive(made)) <= 32


def test_a_gem_is_asked_for_a_size_only_where_that_is_safe(tidemark, ruby):
    _, made_at, _ = record(tidemark, ruby, f"""
    require "{BUILD}/tests/sized_native"
    kept = make_sized # kept
    5.times {{ make_sized }}
    GC.start
    """)
    assert [round(one.size, -3) for one in made_at("kept", "Sized")] == [50_000]


def test_a_later_chunk_restates_its_objects_classes_and_stacks(tidemark, any_ruby):
    tidemark.env |= {"TIDEMARK_CHUNK_SECONDS": "0.1"}
    program = tidemark.write("class Item; end\n$a = Array.new(60) { sleep 0.01; Item.new } # x\n")
    session = tidemark.record([any_ruby, "--disable-gems", program], "--heap").session
    counts = []
    for chunk in chunks.split(session.read_bytes()):
        part = tidemark.folder / "part.tidemark"
        part.write_bytes(chunk)
        counts.append(sum(one.class_name == "Item"
                          for one in list_objects(part).made_at(program, "x")))
    assert sum(counts) == 60 > max(counts)


def test_the_earliest_death_holds_in_whatever_order_it_is_read(tidemark):
    made = MadeSession(heap=True)
    stack = made.stack(made.thread(), ("App#call", "app.rb", 3))
    made.free(2, 5)
    first = made.object(stack, "String", 1, size=100, weight=8, freed=9)
    made.object(stack, "Array", 2, size=None, freed=7)
    made.resize(first, 3, 250)
    made.free(first, 4)
    made.resize(77, 3, 1)
    objects = list_objects(made.write(tidemark.folder / "made.tidemark")).objects
    assert [(one.class_name, one.weight, one.first_size, one.size, one.freed)
            for one in objects] == [("String", 8, 100, 250, 4), ("Array", 1, None, None, 5)]
