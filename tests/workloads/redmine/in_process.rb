# ruby in_process.rb REQUESTS [STACKPROF_JSON], in Redmine's folder: serves requests on the main
# thread, where stackprof sees them all. Boot and warm-up are outside `measured`.
require "./config/environment"
require "json"

mix = ["/"] * 8 + ["/projects/demo"] * 4 + ["/issues/%d"] * 16 + ["/projects/demo/issues"] * 6 +
      ["/issues.json"] * 4 + ["/issues/1", "/news"]
random = Random.new(1)
paths = Array.new(Integer(ARGV[0])) { mix.sample(random:).sub("%d", random.rand(2..400).to_s) }

def get(path)
  status = Rack::MockRequest.new(Rails.application).get(path).status
  raise "#{path} gave #{status}" unless status == 200
end

def measured(paths) = paths.each { get(_1) }

mix.uniq.each { get(_1.sub("%d", "2")) }
if ARGV[1]
  require "stackprof"
  File.write(ARGV[1], JSON.generate(StackProf.run(mode: :wall, interval: 1000) { measured(paths) }))
else
  measured(paths)
end
