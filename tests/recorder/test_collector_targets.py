"""Which methods collectors find, and how methods are named."""

import pytest

from support.places import CASES
from support.recorded import (
    MODES, collections, collector_calls, collector_flags, methods, stacks, thread_profiles,
)


@pytest.fixture
def count(tidemark, ruby):
    def run(source, *names, c_hook=False):
        result = tidemark.record([ruby, tidemark.write(source)], *collector_flags(*names))
        assert "missed" not in result.stderr
        assert ("hook on every C call" in result.stderr) == c_hook
        return list(collector_calls(tidemark, result.session).values())

    return run


def test_callbacks_that_keep_the_news(count):
    assert count(
        """
        class Base
          def self.inherited(*) = nil
          def self.const_added(...) = nil
          define_singleton_method(:method_added) { |_| nil }
          def run = 1
        end
        class Job < Base; new.run; end
        Base::Inner = Class.new(Base)
        Base::Inner.new.run
        Job.class_eval { def own = 1 }
        Job.new.own
        class Job
          def self.singleton_method_added(_) = nil
          def self.early = 1
        end
        def Job.late = 1
        Job.early; Job.late
        module Mixin; def self.extended(_) = nil; def mixed = 1; end
        Job.extend(Mixin).mixed
        """,
        "Job#run", "Base::Inner#run", "Job#own", "Job.early", "Job.late", "Job.mixed",
    ) == [1] * 6


def test_names_that_come_later(count):
    assert count(
        """
        outer = Module.new
        outer::Inner = Class.new { def run = 1 }
        Outer = outer
        Outer::Inner.new.run
        File.write("lazy.rb", "Lazy = Class.new(Outer::Inner)")
        autoload :Lazy, "./lazy.rb"
        abort "loaded early" unless autoload?(:Lazy)
        Lazy.new.run
        class Template; def fill = 1; end
        Copy = Template.dup
        Copy.new.fill
        """,
        "Outer::Inner#run", "Lazy#run", "Copy#fill",
    ) == [1] * 3


def test_methods_behind_other_entries(count):
    assert count(
        """
        class Base; def hidden = 1; def old = 1; def refined = 1; def shadowed = 1; end
        Module.new { refine(Base) { def refined = 2 } }
        class Job < Base; private :hidden; alias fresh old; def shadowed = 2; end
        Job.remove_method(:shadowed)
        Job.new.instance_eval { hidden; fresh; refined; shadowed }
        """,
        "Job#hidden", "Job#fresh", "Job#refined", "Job#shadowed",
    ) == [1] * 4


def test_method_of_ruby_with_two_bodies(tidemark, ruby):
    """Ruby keeps a second body for calls without optional arguments."""
    program = tidemark.write("3.times { [1].sample; [1].sample(1) }")
    result = tidemark.record([ruby, program], "--collect", "Array#sample")
    assert collector_calls(tidemark, result.session) == {"Array#sample": 6}


@pytest.mark.parametrize(
    "change",
    [
        "Base.attr_reader :size",
        "Job.include(Module.new { attr_reader :size })",
        "Base.include(Module.new { attr_reader :size })",
    ],
)
@pytest.mark.parametrize("own", ["", "def size = 1"], ids=["inherited", "overridden"])
def test_attribute_that_is_inherited_later(count, change, own):
    source = f"class Base; end; class Job < Base; {own}; end; {change}; Job.new.size"
    assert count(source, "Job#size", c_hook=not own) == [1]


def test_method_that_cannot_be_watched_is_reported(tidemark, ruby):
    program = tidemark.write("class Job; define_method(:run, &:succ); end; Job.new.run(1)")
    result = tidemark.record([ruby, program], "--collect", "Job#run")
    assert "may have missed a method: Job#run" in result.stderr


@pytest.mark.rubies(since=(4, 0))
def test_ruby_whose_tables_cannot_be_read(tidemark, ruby):
    program = tidemark.write("class Job; def run = size; attr_reader :size; end; Job.new.run")
    flags = collector_flags("Job#run", "Job#size")
    result = tidemark.record([ruby, program], *flags, env={"RUBY_BOX": "1"})
    assert "a hook on every call" in result.stderr
    assert collector_calls(tidemark, result.session) == {"Job#run": 1, "Job#size": 1}


def test_methods_in_other_encodings(tidemark, ruby):
    program = CASES / "harm/name_encodings.rb"
    session = tidemark.record([ruby, program], "--collect", "Ledger#合計").session
    assert collector_calls(tidemark, session) == {"Ledger#合計": 1}
    assert {"Ledger#合計", "Ledger#größe"} <= set(methods(tidemark, session))


@pytest.mark.parametrize(
    "encoding, word", [("Windows-31J", "表示"), ("EUC-JP", "合計"), ("Windows-1251", "итог")]
)
def test_classes_files_and_threads_in_other_encodings(tidemark, ruby, encoding, word):
    program = tidemark.write(f"""
    def in_encoding(text) = text.encode("{encoding}")
    collect = "GC.stress = 1; $kept = [self]; GC.stress = false"
    source = in_encoding("class A{word}; def m{word} = 1; #{{collect}}; new.m{word}; end")
    Thread.new do
      Thread.current.name = in_encoding("t{word}")
      eval(source, TOPLEVEL_BINDING, in_encoding("f{word}.rb"))
    end.join
    """)
    name = f"A{word}#m{word}"
    flags = ["--mode", "trace", *collector_flags(name, name + "x")]
    session = tidemark.record([ruby, program], *flags).session
    rows = tidemark.summary(session)["collectors"]
    assert [(row["calls"], row["nearest"]) for row in rows] == [(1, None), (0, name)]
    profiles = {profile["thread_name"]: profile for profile in thread_profiles(tidemark, session)}
    files = {method["name"]: method["file"] for method in profiles[f"t{word}"]["methods"]}
    assert files[name] == f"f{word}.rb"
    assert f"<class:A{word}>" in str(collections(tidemark, session))


@pytest.mark.parametrize("mode", MODES)
def test_own_frames_never_show(tidemark, ruby, mode):
    program = tidemark.write("""
    GC.stress = 1 # minor GCs
    eval "class Job; def run = 1; end"
    GC.stress = false
    2000.times { |n| eval "class Job#{n}; def run = 1; def self.run = 1; end" }
    """)
    flags = ["--mode", mode, "--allocations", "--collect", "Job*::run"]
    session = tidemark.record([ruby, "--disable-gems", program], *flags).session
    shown = str(collections(tidemark, session)) + str(mode == "gc" or stacks(tidemark, session))
    assert "Kernel#eval" in shown
    for name in ("method_added", "const_added", "inherited", "Tidemark", "tidemark_"):
        assert name not in shown
