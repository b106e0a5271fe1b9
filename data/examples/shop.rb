# frozen_string_literal: true

# The program behind example.tidemark: a shop that loads a catalogue, then answers requests.
module Shop
  Product = Struct.new(:id, :name, :tags, :price)

  class Catalogue
    def initialize = @products = []

    def load(count)
      count.times { |id| @products << Product.new(id, "product #{id}", ["tag #{id % 50}"], id % 997) }
    end

    def page(number) = @products[(number * 300) % (@products.size - 300), 300]
  end

  class Log
    def info(text) = Array.new(120) { |index| "#{index}: #{text}" }.join("\n")
  end

  class Server
    def initialize(catalogue)
      @catalogue = catalogue
      @log = Log.new
      @cache = {}
    end

    def handle(number)
      rows = serialise(query(number))
      @cache[number % 400] = rows
      @log.info("request #{number}")
      render(rows)
    end

    def query(number)
      sleep(0.0004)
      @catalogue.page(number).sort_by(&:price)
    end

    def serialise(products) = products.map { |product| product.to_h.merge(url: "/p/#{product.id}") }

    def render(rows) = rows.map { |row| "<li>#{row[:name]}: #{row[:price]}</li>" }.join
  end
end

catalogue = Shop::Catalogue.new
catalogue.load(60_000)
server = Shop::Server.new(catalogue)
3.times do |burst|
  1500.times { |number| server.handle((burst * 1500) + number) }
  sleep(0.15)
end
