# frozen_string_literal: true

# Does the chores that are named as arguments until its input ends, and checks each result.
# Anything that it prints between "ready" and "done" is a fault.
require "timeout"
require "weakref"

$stdout.sync = true
$VERBOSE = nil
Thread.abort_on_exception = true

class Shop
  def total(count) = (1..count).sum { price(_1) }
  def price(number) = number.to_s.size
  define_method(:words) { |count| Array.new(count) { "word #{_1}" }.sort.join.sum }
  def dive(depth) = dive(depth + 1) + 1
  def call(env) = [200, {}, [env["PATH_INFO"]]]
end

def work = Shop.new.then { [_1.total(300), _1.words(200), _1.call({ "PATH_INFO" => "/a" })] }
RIGHT = work
def right? = work == RIGHT
def child_ends_well?(&) = Process.wait2(fork(&))[1].success?

def raises?(error)
  yield
  false
rescue error
  true
end

def waiting(&) = Thread.new(&).tap { |thread| Thread.pass until thread.stop? }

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
  throws: -> { catch { |tag| 5.times { throw tag, right? } } },
  signals: -> { Process.kill("USR1", Process.pid) && SIGNALS.pop },
  naps: -> { IO.select([], nil, nil, 0.005).nil? },
  forks: -> { child_ends_well? { exit(Array.new(20) { right? }.all?) } },
  thread_forks: -> { Thread.new { child_ends_well? { exit!(right?) } }.value },
  execs: -> { child_ends_well? { exec("true") } },
  daemons: -> { IO.popen("-") { _1 ? _1.read == "true" : Process.daemon(true, true) && print(right?) } },
  spawns: -> { `echo out` == "out\n" },
  overflows: -> { raises?(SystemStackError) { Fiber.new { Shop.new.dive(0) }.resume } },
  classes: -> { Class.new(Shop) { class_eval("def price(_) = 2", __FILE__, __LINE__) }.new.total(9) == 18 },
  finalizers: -> { Array.new(20) { WeakRef.new(Object.new) } && GC.start(full_mark: false).nil? },
  compaction: -> { rand(8).positive? || GC.compact },
  tracepoints: lambda do
    count = 0
    trace = TracePoint.new(:call) { count += 1 if Thread.current == Thread.main }
    trace.enable(target: Shop.instance_method(:price)) { Shop.new.total(50) }
    count == 50
  end,
  ractors: -> { Ractor.new { Shop.new.total(300) }.then { _1.respond_to?(:value) ? _1.value : _1.take } == RIGHT[0] }
}.freeze

chores = CHORES.slice(*ARGV.map(&:to_sym)).to_a
GC.auto_compact = true if ARGV.include?("auto_compact")
input = Thread.new { $stdin.read }
helper = Thread.new { right? ? sleep(0.002) : puts("wrong in a thread") while input.alive? }
puts "ready"
while input.alive?
  name, chore = chores.sample
  puts "wrong: #{name}" unless chore.call
end
helper.join
puts "done"
