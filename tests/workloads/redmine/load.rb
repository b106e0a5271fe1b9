# ruby load.rb PORT REQUESTS CLIENTS [PATH...]: a fixed number of requests to loopback.
# %d in a path is an issue number. It fails unless every answer is 200.
# With no clients it only prints the paths.
require "net/http"

MIX = { "/" => 8, "/projects/demo" => 4, "/issues/%d" => 16, "/projects/demo/issues" => 6,
        "/issues.json" => 4, "/issues/1" => 1, "/projects/demo/issues/gantt" => 1,
        "/news" => 1 }.freeze

port, count, clients = ARGV.shift(3).map { Integer(_1) }
mix = ARGV.empty? ? MIX.flat_map { |path, weight| [path] * weight } : ARGV
random = Random.new(1)
paths = Queue.new
count.times { paths << mix.sample(random: random).sub("%d", random.rand(2..400).to_s) }
paths.close
puts Array.new(count) { paths.pop } if clients.zero?
threads = Array.new(clients) do
  Thread.new do
    http = Net::HTTP.new("127.0.0.1", port, nil)
    http.read_timeout = 600
    while (path = paths.pop)
      code = http.get(path).code
      abort "#{path} answered #{code}" unless code == "200"
    end
  end
end
threads.each(&:join)
