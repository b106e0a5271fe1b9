# For `sidekiq -r`. It queues jobs for itself, and stops when they are done.
require_relative "support"
require "active_job"
require "sequel"

DATABASE = Sequel.sqlite
DATABASE.create_table(:users) { String :token }
3.times { DATABASE[:users].insert(token: SECRET) }
DONE = Queue.new
ActiveJob::Base.queue_adapter = :sidekiq
ActiveJob::Base.logger = Logger.new(nil)

class PlainWorker
  include Sidekiq::Worker

  def perform(token) = DATABASE[:users].each { DATABASE[:users].where(token:).count }
end

class FailingWorker
  include Sidekiq::Worker
  sidekiq_options retry: false

  def perform(token) = raise(token)
end

class InnerJob < ActiveJob::Base
  def perform(_token) = nil
end

class OuterJob < ActiveJob::Base
  def perform(token) = InnerJob.perform_now(token)
end

class Counter
  def call(*)
    yield
  ensure
    DONE << true
  end
end

Sidekiq.configure_server do |config|
  config.server_middleware { |chain| chain.add(Counter) }
  config.on(:startup) do
    4.times { PlainWorker.perform_async(SECRET) }
    3.times { OuterJob.perform_later(SECRET) }
    FailingWorker.perform_async(SECRET)
    Thread.new do
      8.times { DONE.pop }
      Process.kill("TERM", Process.pid)
    end
  end
end
