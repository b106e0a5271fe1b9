# The outermost middleware logs each request by Ruby's own clocks and counters. At exit it writes
# the rows to the file that LOGBOOK names. Every second GET /longest-stop answers with the most CPU
# time that the process has used between two turns of a waking thread, since the one before.
class Logbook
  ROWS = []

  def initialize(app) = @app = app

  def call(env)
    return [200, {}, [longest_stop.to_s]] if env["PATH_INFO"] == "/longest-stop"

    row = { start: now, gc_count: GC.count }
    row[:spin] = spin
    @app.call(env).tap do
      controller = env["action_controller.instance"]
      ROWS << row.update(label: "#{controller.class}##{controller.action_name}", end: now)
    end
  end

  private

  def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  def cpu = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)

  def spin
    start = now
    200_000.times { _1 * _1 }
    now - start
  end

  def longest_stop
    if @waker
      @waker.kill
      @waker = nil
      return @longest
    end
    @waker = Thread.new { loop { @longest = [@longest, -cpu + (sleep(0.001) && cpu)].max } }
    @longest = 0
  end
end

Rails.application.config.middleware.insert_before(0, Logbook)
at_exit { File.write(ENV.fetch("LOGBOOK"), JSON.generate(Logbook::ROWS)) }
