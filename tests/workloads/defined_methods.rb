# frozen_string_literal: true

# Ruby's own account of the methods that are loaded, to check the names that Tidemark reads from
# source. Require it last, and call DefinedMethods.report(folder).
require "json"

module DefinedMethods
  NAME = Module.instance_method(:name)

  def self.each_method
    ObjectSpace.each_object(Module).to_a.each do |owner|
      name = NAME.bind_call(owner)
      next if name.nil? || name.start_with?("#")

      { "#" => owner, "." => owner.singleton_class }.each do |mark, holder|
        (holder.instance_methods(false) + holder.private_instance_methods(false)).each do |id|
          yield "#{name}#{mark}#{id.to_s.gsub('*') { '\\*' }}", own_method(holder, id)
        end
      end
    end
  end

  # Not that of a prepended module.
  def self.own_method(holder, id)
    first = holder.instance_method(id)
    Enumerator.produce(first, &:super_method).take_while(&:itself).find { _1.owner == holder } || first
  end

  # "all" has every method. "written" has those whose line, in a file of the folder, has their def.
  def self.report(folder)
    lines = Hash.new { |known, path| known[path] = File.binread(path).lines }
    all = []
    written = []
    each_method do |name, method|
      all << name
      path, line = method.source_location
      next unless path.to_s.start_with?("#{folder}/") && File.extname(path) == ".rb" && File.file?(path)

      definition = /\bdef\s+(\w+(\.|::))?#{Regexp.escape(method.name)}(?![\w?!=])/
      written << name if lines[path][line - 1].to_s.dup.force_encoding("UTF-8").scrub.match?(definition)
    end
    puts JSON.generate(all: all, written: written, files: $LOADED_FEATURES)
  end
end
