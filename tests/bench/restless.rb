# frozen_string_literal: true

# Does the chores that are named as arguments until its input ends, and checks each result.
# Anything that it prints between "ready" and "done" is a fault.
require "coverage"
require "tempfile"
require "timeout"
require "weakref"

$stdout.sync = true
$VERBOSE = nil
Thread.abort_on_exception = true

class Shop
  def total(count) = (1..count).sum { price(_1) }

  def price(number)
    number.digits[0]
  end

  define_method(:words) { |count| Array.new(count) { "word #{_1}" }.sort.join.sum }
  def dive(depth) = dive(depth + 1) + 1
  def call(env) = [200, {}, [env["PATH_INFO"]]]
end

def work = Shop.new.then { [_1.total(300), _1.words(200), _1.call({ "PATH_INFO" => "/a" })] }
RIGHT = work
PRICE = Shop.instance_method(:price)
PRICE_LINE = PRICE.source_location[1] + 1
def main? = Thread.current == Thread.main
def right? = work == RIGHT
def child_ends_well?(&) = Process.wait2(fork(&))[1].success?
def report_as_daemon = Process.daemon(true, true) && print(right?)
def new_class = Class.new(Shop) { class_eval("def price(_) = 2", __FILE__, __LINE__) }
def result_of(ractor) = ractor.respond_to?(:value) ? ractor.value : ractor.take

# Runs its fibers only as its thread ends.
class Scheduler
  def initialize = @fibers = []
  def fiber(&) = Fiber.new(&).tap { @fibers << _1 }
  def close = @fibers.each(&:resume)
  %i[block unblock io_wait kernel_sleep fiber_interrupt].each { define_method(_1) { |*| nil } }
end

def scheduled
  results = []
  Thread.new { Fiber.set_scheduler(Scheduler.new) && yield(results) }.join
  results.empty? ? [false] : results
end

# Sessions come and go in the pause.
def twice = 2.times { yield && sleep(0.005) }

def events_of(event, **target)
  count = 0
  name = event == :c_call ? :digits : :price
  trace = TracePoint.new(event) { count += 1 if _1.method_id == name && main? }
  trace.enable(**target) { twice { Shop.new.total(50) } }
  count
end

def covered
  Tempfile.create(["covered", ".rb"]) do |file|
    File.write(file, "def covered_method\n  itself end")
    Coverage.start(lines: true, methods: true)
    load file.path
    twice { covered_method }
    Coverage.result[file.path]
  end
end

def raises?(error)
  yield
  false
rescue error
  true
end

def waiting(&) = Thread.new(&).tap { |thread| Thread.pass until thread.stop? }

COVERED = ARGV.include?("coverage") && covered # after that, compaction crashes plain Ruby 3.2
SIGNALS = Queue.new
trap("USR1") { SIGNALS << right? }
SUSPENDED = Array.new(20) { Fiber.new { loop { Fiber.yield(Fiber.new { right? }.resume) } } }

# Of the main thread.
CHORES = {
  fibers: -> { SUSPENDED.push(SUSPENDED.shift).last.resume },
  abandoned: -> { Array.new(5) { Enumerator.new { _1 << right? << 0 }.next }.all? },
  threads: -> { Array.new(3) { Thread.new { Fiber.new { right? }.resume } }.all?(&:value) },
  kills: -> { !waiting { Fiber.new { sleep }.resume }.kill.join.alive? },
  timeouts: -> { raises?(Timeout::Error) { Timeout.timeout(0.002) { loop { work } } } },
  throws: -> { catch { |tag| [1, 2].each { throw tag, right? if _1 == 2 } } },
  signals: -> { Process.kill("USR1", Process.pid) && SIGNALS.pop },
  naps: -> { IO.select([], nil, nil, 0.005).nil? },
  forks: -> { child_ends_well? { exit(Array.new(20) { right? }.all?) } },
  thread_forks: -> { Thread.new { child_ends_well? { exit!(right?) } }.value },
  execs: -> { child_ends_well? { exec("true") } },
  daemons: -> { IO.popen("-") { |pipe| pipe ? pipe.read == "true" : report_as_daemon } },
  spawns: -> { `echo out` == "out\n" },
  overflows: -> { raises?(SystemStackError) { Fiber.new { Shop.new.dive(0) }.resume } },
  classes: -> { new_class.new.total(9) == 18 },
  finalizers: -> { Array.new(20) { WeakRef.new(Object.new) } && GC.start(full_mark: false).nil? },
  compaction: -> { rand(8).positive? || GC.compact },
  tracepoints: -> { events_of(:call, target: PRICE) == 100 },
  stepping: -> { events_of(:line, target: PRICE, target_line: PRICE_LINE) == 100 },
  tracing: -> { events_of(%i[call line return c_call].sample, target_thread: Thread.main) == 100 },
  coverage: -> { covered == COVERED },
  scheduler: -> { scheduled { |results| 3.times { Fiber.schedule { results << right? } } }.all? },
  ractors: -> { result_of(Ractor.new { Shop.new.total(300) }) == RIGHT[0] }
}.freeze

chores = CHORES.slice(*ARGV.map(&:to_sym)).to_a
GC.auto_compact = true if ARGV.include?("auto_compact")
input = Thread.new { $stdin.read }
helper = Thread.new do
  right? ? sleep(0.002) : puts("wrong in a thread") while ARGV.include?("helper") && input.alive?
end
puts "ready"
while input.alive?
  name, chore = chores.sample
  puts "wrong: #{name}" unless chore.call
end
helper.join
puts "done"
exit!(true) if ENV["RUBY_MN_THREADS"] == "1" # plain Ruby 4.0 then crashes in one exit of fifty
