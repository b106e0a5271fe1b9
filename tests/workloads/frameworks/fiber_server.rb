# A server with a fiber for each connection, on one thread. It uses no Rack library.
require_relative "support"
require "async"
require "async/condition"
require "socket"
require "sqlite3"

DATABASE = SQLite3::Database.new(":memory:")
SPENT = Hash.new { |table, name| table[name] = [] }
GATE = Async::Condition.new

class App
  def call(env)
    start = now
    { "/one" => 1, "/three" => 3, "/open" => 0 }.fetch(env["PATH_INFO"]).times do
      DATABASE.execute("SELECT '#{SECRET}'")
      sleep 0.01
    end
    GATE.signal if env["PATH_INFO"] == "/open" # resumes other connections from inside this request
    SPENT["GET #{env['PATH_INFO']}"] << (now - start)
  end
end

def serve(socket)
  verb, path, gate = socket.gets.split
  GATE.wait if gate
  App.new.call({ "REQUEST_METHOD" => verb, "PATH_INFO" => path })
  socket.close
end

listener = TCPServer.new("127.0.0.1", 0)
lines = ["GET /one gated", "GET /three gated", *["GET /one", "GET /three"] * 4, "GET /open"]
clients = lines.map { |line| TCPSocket.new("127.0.0.1", listener.addr[1]).tap { _1.puts(line) } }
Async { |task| clients.each { listener.accept.then { |socket| task.async { serve(socket) } } } }
puts JSON.generate(spent: SPENT)
