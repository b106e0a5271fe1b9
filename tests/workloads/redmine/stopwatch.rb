# The outermost middleware times each request by Ruby's own clocks. At exit it writes rows of label,
# wall seconds and CPU seconds to the file that STOPWATCH names.
class Stopwatch
  CLOCKS = [Process::CLOCK_MONOTONIC, Process::CLOCK_THREAD_CPUTIME_ID].freeze
  ROWS = []

  def initialize(app) = @app = app

  def call(env)
    before = readings
    @app.call(env)
  ensure
    spent = readings.zip(before).map { |late, early| late - early }
    controller = env["action_controller.instance"]
    ROWS << ["#{controller.class}##{controller.action_name}", *spent]
  end

  def readings = CLOCKS.map { Process.clock_gettime(_1) }
end

Rails.application.config.middleware.insert_before(0, Stopwatch)
at_exit { File.write(ENV.fetch("STOPWATCH"), JSON.generate(Stopwatch::ROWS)) }
