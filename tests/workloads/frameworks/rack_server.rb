# Rack applications of each kind under WEBrick on loopback, and a client for them.
require_relative "support"
require "net/http"
require "rack"
require "rack/handler/webrick"
require "sinatra/base"

KEY = ENV.fetch("PLANTED_KEY")
OK = [200, {}.freeze, ["ok"].freeze].freeze
SPENT = Hash.new { |table, name| table[name] = [] }

# The outermost middleware. The client says what it expects a request to be called.
class Stopwatch
  def initialize(app) = @app = app

  def call(env)
    start = now
    sleep 0.01 if env["HTTP_X_LABEL"] == "GET /slow"
    @app.call(env)
  ensure
    SPENT[env["HTTP_X_LABEL"]] << (now - start) if env["HTTP_X_LABEL"]
  end
end

class Accounts
  def call(request) = route(request[Rack::PATH_INFO])

  def route(path)
    raise "planted" if path == "/broken"

    OK.dup if path.match?(%r{\A/(reset/\w+|\d+/orders)\z})
  end
end

class Blog < Sinatra::Base
  get("/posts/:id") { params[:id] == "next" ? pass : "post" }
  get("/posts/*") { "other" }
  get("/alias") { call(env.merge("PATH_INFO" => "/posts/1")) }
end

app = Rack::Builder.app do
  use Stopwatch
  map("/accounts") { run Rack::Head.new(Accounts.new) }
  map("/blog") { run Blog }
  map("/hook/#{KEY}") { run proc { OK.dup } }
  run ->(env) { %w[/fast /slow].include?(env["PATH_INFO"]) ? OK.dup : [404, {}, []] }
end

server = WEBrick::HTTPServer.new(BindAddress: "127.0.0.1", Port: 0, AccessLog: [],
                                 Logger: WEBrick::Log.new(File::NULL))
server.mount("/", Rack::Handler::WEBrick, app)
thread = Thread.new { server.start }
JSON.load_file(ARGV.first).each do |verb, path, label|
  Net::HTTP.start("127.0.0.1", server[:Port], nil) do |http|
    http.send_request(verb, path.sub("SECRET", SECRET).sub("KEY", KEY), "", "X-Label" => label)
  end
end
server.shutdown
thread.join

env = Rack::MockRequest.env_for("/blog/posts/1")
puts JSON.generate(spent: SPENT, allocations: allocations { app.call(env.dup) })
