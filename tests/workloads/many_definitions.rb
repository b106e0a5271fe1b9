# frozen_string_literal: true

# Ways to define a method, and text that only looks like one.
# rubocop:disable all
module Shop
  class Cart
    def total = 1
    def self.find(id = [1].each { |one| one }.size) = id
    def Cart.create; end
    def size=(size) @size = size end
    def *(other) other end
    def /(other) other end
    def []=(key, value); end
    def -@; end
    def end; self.class; end
    def größe?; { if: 1, class: :def, "end": :end }; end
    private def hidden; end
    alias % /

    class << self
      def all; end
    end

    def literals(count)
      text = <<~ONE + <<-'TWO'
        def in_heredoc #{count}
        end
      ONE
        class InHeredoc
      TWO
      text << "end #{"end #{count}" if count} '" << 'def in_string "' << ?" << ?#
      text =~ /end #{count} \/ "/ && $' && %w[end def (] && %(a (end) b) && %r{end {1}}
      count / 2 + count % 3 + (count ? 1 : 2)
    end

    def flow(count)
      return if count.nil?
      while count > 1 do count -= 1 end
      for one in [1] do one end
      count = if count then 1 else 2 end
      begin count += 1 end until count > 1
      [1].each do |one| next unless one end
      count.
        then { (1..) }
    end
=begin
    def in_comment
=end
    # def in_line_comment
    def last; end
  end

  class Cart::Line
    def price; end
  end

  class ::Till
    def open; end
  end

  Point = Struct.new(:x, :y) do
    def distance; end
  end

  Class.new do
    def anonymous; end
  end

  module Tools
    def one; end
    module_function :one
    def plain; end

    module_function

    def two; end
  end
end

class Shop::Cart::Coupon < Struct.new(:code)
  def apply; end
end

def at_the_top; end
__END__
def after_the_end; end
