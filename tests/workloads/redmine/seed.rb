# One public project with 400 issues, the first of which has a long history.
WORDS = %w[alpha beta gamma delta crash login export cache query render timeout].freeze

def paragraphs(count)
  Array.new(count) do
    <<~TEXTILE
      h2. #{WORDS.sample}

      #{Array.new(40) { WORDS.sample }.join(' ')} *bold* see ##{rand(1..300)}

      <pre><code class="ruby">def x(a) = a + 1</code></pre>
    TEXTILE
  end.join("\n")
end

Redmine::DefaultData::Loader.load("en")
srand 1
Setting.login_required = "0"
Setting.rest_api_enabled = "1"
Setting.notified_events = []
author = User.current = User.find(1)

ActiveRecord::Base.transaction do
  project = Project.create!(name: "Demo", identifier: "demo", is_public: true)
  project.trackers = Tracker.all
  project.enabled_module_names = %w[issue_tracking gantt calendar wiki news]
  issues = Array.new(400) do |number|
    Issue.create!(project: project, tracker: Tracker.first, author: author,
                  subject: "#{WORDS.sample} #{WORDS.sample} #{number}", description: paragraphs(2),
                  start_date: Date.today - rand(20), due_date: Date.today + rand(20))
  end
  40.times { Journal.create!(journalized: issues.first, user: author, notes: paragraphs(1)) }
end
