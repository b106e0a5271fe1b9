# frozen_string_literal: true

# Usage: ruby make_gem.rb TREE VERSION MACHINE OUTPUT
# Packs an installed tree as a gem. It adds the gem's command to that tree.

require "fileutils"
require "rubygems/package"

tree, version, machine, output = ARGV
output = File.expand_path(output)
FileUtils.mkdir_p("#{tree}/exe")
FileUtils.install("#{__dir__}/tidemark-cli", "#{tree}/exe", mode: 0o755)
Dir.chdir(tree)

specification = Gem::Specification.new("tidemark", version) do |spec|
  spec.summary = "Profiler for Ruby programs and their garbage collector (command line)"
  spec.authors = ["The Tidemark authors"]
  spec.licenses = %w[MIT LGPL-2.1-or-later LGPL-2.1-only BSD-3-Clause ISC Zlib]
  # Before 3.3.22, RubyGems would not match a platform that ends in "-gnu".
  spec.platform = "#{machine}-linux"
  spec.required_ruby_version = ">= 3.1"
  spec.files = Dir["**/*"].select { |path| File.file?(path) }
  spec.bindir = "exe"
  spec.executables = ["tidemark-cli"]
end

Gem::DefaultUserInteraction.ui = Gem::SilentUI.new
Gem::Package.build(specification, false, false, output)
