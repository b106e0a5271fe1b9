# Two leaks for Redmine, of which PLANTED_LEAK chooses one. "bounded-cache" is the second, fixed.
module PlantedAudit
  EVENTS = []

  def self.record(payload)
    EVENTS << payload
  end
end

module PlantedFragments
  STORE = {}

  def self.fetch(key)
    STORE[key] ||= Array.new(8) { |part| "<li>#{key} #{part}</li>".ljust(PART) } # cache
  end
end

PlantedFragments::PART = Integer(ENV.fetch("PLANTED_PART_BYTES", 1000))

case ENV.fetch("PLANTED_LEAK")
when "subscriber"
  ActiveSupport::Notifications.subscribe("process_action.action_controller") do |*, payload|
    PlantedAudit.record(payload)
  end
when "cache"
  Rails.application.config.after_initialize do
    ApplicationController.before_action { PlantedFragments.fetch("#{request.path} #{request.uuid}") }
  end
when "bounded-cache"
  Rails.application.config.after_initialize do
    ApplicationController.before_action { PlantedFragments.fetch(controller_name) }
  end
end
