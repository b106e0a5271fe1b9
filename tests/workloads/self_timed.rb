# frozen_string_literal: true

# Threads that time themselves. Usage: self_timed.rb SECONDS PLAN...
# A plan is one thread's round, as "milliseconds of work,milliseconds of blocking,way,GC or not".
# Prints each thread's stretches as JSON: [kind, start, end, CPU seconds].
require 'json'

class Worker
  class << self
    attr_accessor :latest # the one that ran last
  end

  attr_reader :log

  def initialize(plan)
    work, block, @way, gc = plan.split(',')
    @work = Float(work) / 1000
    @block = Float(block) / 1000
    @collects = gc == 'gc'
    @pipe = IO.pipe
    @mutex = Mutex.new
    @condition = ConditionVariable.new
    @log = []
  end

  def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  def cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)

  def round
    compute(@work * rand(0.5..1.5))
    collect if @collects
    block(@block * rand(0.5..1.5)) if @block.positive?
  end

  def compute(seconds)
    seconds -= hold(seconds) while seconds.positive?
  end

  # Works until it is done or finds that another thread has run, and returns its CPU time.
  def hold(seconds)
    Worker.latest = self
    stretch = ['held', now, 0, 0]
    first = cpu
    while stretch[3] < seconds
      spin
      time = now
      used = cpu - first
      break unless Worker.latest.equal?(self)

      stretch[2] = time
      stretch[3] = used
    end
    @log << stretch if stretch[3].positive?
    stretch[3]
  end

  def spin
    count = 0
    count += 1 while count < 500
  end

  def collect
    Worker.latest = self
    start = now
    first = cpu
    GC.start
    stop = now
    @log << ['gc', start, Worker.latest.equal?(self) ? stop : start + (cpu - first).clamp(0, 0.1), 0]
  end

  def block(seconds)
    start = now
    case @way
    when 'sleep' then sleep(seconds)
    when 'select' then IO.select([@pipe.first], nil, nil, seconds)
    when 'condition' then @mutex.synchronize { @condition.wait(@mutex, seconds) }
    end
    @log << ['blocked', start, [start + seconds, now].min, 0]
  end

  def live(stop)
    before = queued
    start = now
    handle while now < stop
    @log << ['life', start, now, 0] << ['queued', before, queued, 0]
  end

  # Seconds in the system's run queue. M:N threads can run on any native one.
  def queued
    files = ENV['RUBY_MN_THREADS'] ? Dir['/proc/self/task/*/schedstat'] : Dir['/proc/thread-self/schedstat']
    files.sum { |file| File.read(file).split[1].to_i } / 1e9
  end
end

seconds = Float(ARGV.shift)
workers = ARGV.each_with_index.map do |plan, index|
  Object.const_set(:"Worker#{index}", Class.new(Worker) { class_eval('def handle = round', __FILE__, __LINE__) })
        .new(plan)
end
GC.disable
stop = workers.first.now + seconds
threads = workers.map do |worker|
  Thread.new do
    Thread.current.name = worker.class.name
    worker.live(stop)
  end
end
threads.each(&:join)
puts JSON.generate(workers.to_h { |worker| [worker.class.name, worker.log] })
$stdout.flush
exit!(true) # With M:N threads, Ruby itself now and then crashes as it cleans up.
