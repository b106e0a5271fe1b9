import shutil

import pytest

from support.recorded import MODES, collections, collector_calls, methods

DEBIAN_RUBY = "/usr/bin/ruby"


@pytest.mark.parametrize("mode", MODES)
def test_forks_spawns_and_execs_share_one_session(tidemark, ruby, mode):
    program = tidemark.write("""
        def work(label)
          200_000.times { [] }
          sleep 0.02
          GC.disable
          $stdout.syswrite("#{Process.pid} #{label} #{GC.count}\\n")
        end
        if ARGV[0]
          work(ARGV[0])
          exit
        end
        100_000.times { [] }
        Thread.new { sleep }
        Process.wait(fork { Process.wait(fork { work(:grandchild) }); work(:child); exit! })
        Process.wait(Thread.new { fork { work(:from_thread) } }.value)
        system("true") && system(RbConfig.ruby, __FILE__, "spawned")
        work(:parent)
        exec(RbConfig.ruby, __FILE__, "replaced")
    """)
    result = tidemark.record([ruby, program], "--mode", mode, "--collect", "work")
    summary = tidemark.summary(result.session)
    reported = [line.split() for line in result.stdout.splitlines()]
    recorded = [(p["pid"], p["earlier_gc_count"] + p["gc_count"]) for p in summary["processes"]]
    assert sorted(recorded) == sorted((int(pid), int(count)) for pid, _, count in reported)
    assert len(recorded) == 6 and summary["complete"] and not summary["warnings"]
    assert all(process["allocations"] > 200_000 for process in summary["processes"])
    assert len(collections(tidemark, result.session)) == summary["gc"]["count"]
    assert summary["collectors"][0]["calls"] == 6
    if mode != "gc":
        work = methods(tidemark, result.session)["Object#work"]
        assert work.total > 6 * 0.02 and work.calls == (6 if mode == "trace" else 0)


@pytest.mark.parametrize("mode", MODES)
def test_many_threads_and_interrupts(tidemark, ruby, mode):
    program = tidemark.write("""
        require "timeout"
        class A; end
        def job(n) = A.class_eval("def m#{n} = 1")
        Array.new(300) { |n| Thread.new { job(n); Thread.exit if n.odd? } }.each(&:join)
        timeouts = 20.times.count do |round|
          Timeout.timeout(0.005) { (0..).each { |n| job("#{round}_#{n}") } }
        rescue Timeout::Error
          true
        end
        puts timeouts
    """)
    result = tidemark.record([ruby, program], "--mode", mode, "--collect", "A#m*")
    assert result.stdout == "20\n" and "may have missed" not in result.stderr


def test_process_that_outlives_the_command_runs_on(tidemark, any_ruby):
    program = tidemark.write("""
        cli = "/proc/#{Process.ppid}/exe"
        ready, write = IO.pipe
        fork { GC.start; write.close; sleep 0.01 while File.exist?(cli); puts "on" }
        write.close
        ready.read
        sleep 0.2
    """)
    result = tidemark.record([any_ruby, program])
    assert result.stdout == "on\n" and "still running" in result.stderr
    assert len(tidemark.summary(result.session)["processes"]) == 2


@pytest.mark.parametrize("mode", MODES)
def test_bundler_rake_and_a_test_suite(tidemark, mode):
    if not (shutil.which("bundle", path="/usr/bin") and shutil.which("rake", path="/usr/bin")):
        pytest.skip("needs Debian's bundler and rake")
    (tidemark.folder / "Gemfile").write_text('gem "rake"\ngem "minitest"\n')
    (tidemark.folder / "Rakefile").write_text('require "rake/testtask"\nRake::TestTask.new\n')
    (tidemark.folder / "test").mkdir()
    (tidemark.folder / "test/test_cart.rb").write_text("""
        require "minitest/autorun"
        class CartTest < Minitest::Test
          5.times { |n| define_method("test_#{n}") { GC.start; assert_equal n, n } }
        end
    """)
    flags = ["--mode", mode, "--initial", "off", "--collect", "CartTest#test_*"]
    env = {"PATH": "/usr/bin:/bin"}
    for command in (["rake", "test"], [DEBIAN_RUBY, "test/test_cart.rb"]):
        result = tidemark.record(["bundle", "exec", *command], *flags, env=env)
        summary = tidemark.summary(result.session)
        assert "5 runs, 5 assertions, 0 failures" in result.stdout
        assert summary["complete"] and len(summary["processes"]) >= 2
        assert summary["collectors"][0]["calls"] == 5 <= summary["gc"]["count"]


def test_tests_run_by_an_earlier_at_exit_are_recorded(tidemark, ruby):
    runner = tidemark.write("at_exit { late }")
    result = tidemark.record([ruby, "-r", runner, "-e", "def late = 1"], "--collect", "late")
    assert collector_calls(tidemark, result.session) == {"late": 1}
