# Two faults for Redmine: the news wait for another service, and a project's page asks the database
# once for each issue.
require "net/http"

module PlantedUpstream
  def index
    @headlines = fetch_headlines
    super
  end

  private

  def fetch_headlines
    Net::HTTP.start("127.0.0.1", Integer(ENV.fetch("UPSTREAM_PORT")), nil) do |http|
      http.get("/headlines").body
    end
  end
end

module PlantedRepeats
  def show
    @notes_by_issue = count_notes
    super
  end

  private

  def count_notes
    @project.issues.limit(60).to_h do |issue|
      [issue.id, issue.journals.count]
    end
  end
end

Rails.application.config.after_initialize do
  NewsController.prepend(PlantedUpstream)
  ProjectsController.prepend(PlantedRepeats)
end
