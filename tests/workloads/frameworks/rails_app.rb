# A Rails application with a database, jobs, an engine and error pages, called without a server.
require_relative "support"
require "rails"
require "action_controller/railtie"
require "active_job"
require "active_record"
require "sinatra/base"

class Admin < Rails::Engine
  config.root = Dir.pwd
end

class Tools < Sinatra::Base
  get("/ping/:name") { "pong" }
end

class Shop < Rails::Application
  config.root = Dir.pwd
  config.eager_load = false
  config.cache_classes = true
  config.secret_key_base = "x" * 32
  config.logger = ActiveJob::Base.logger = Logger.new(nil)
  config.hosts.clear
  config.exceptions_app = ->(env) { ErrorsController.action(:show).call(env) }
end
ActiveSupport::Deprecation.silenced = true
Shop.initialize!
Admin.routes.draw { get "/count" => "users#count" }
Shop.routes.draw do
  mount Admin => "/admin"
  mount Tools => "/tools"
  get "/users/:action(/:token)", controller: "users"
  get "/open/:action", controller: "open"
end

ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: ":memory:")
ActiveRecord::Base.connection.create_table(:users) { |table| table.string :token }
class User < ActiveRecord::Base; end
User.create!(token: SECRET)

class WelcomeJob < ActiveJob::Base
  def perform(token) = User.where(token:).count
end

class ErrorsController < ActionController::Base
  def show = head(request.path_info[1..].to_i)
end

class OpenController < ActionController::Base
  def action_missing(_name) = head(200)
end

class UsersController < ActionController::Base
  prepend_view_path File.join(__dir__, "views") # `about` has only a template

  def show
    User.where("token = '#{params[:token]}' /* #{params[:token]} */").count
    User.where(%(token IN ("#{params[:token]}", "other"))).count
    head 200
  end

  def cached = User.cache { head(200) if Array.new(5) { User.count }.any? }
  def count = head(User.count && 200)
  def welcome = head(WelcomeJob.perform_now(params[:token]) && 200)
  def broken = User.connection.execute("SELECT nothing FROM users")
  def nested = head(UsersController.action(:count).call(request.env.dup).first)
end

STATEMENTS = Hash.new(0)
ActiveSupport::Notifications.subscribe("sql.active_record") do |*, event|
  STATEMENTS[$path] += 1 unless event[:cached]
end

def get(path)
  $path = path.sub(SECRET, "SECRET").sub(/\?.*/, "")
  status, _, body = Shop.call(Rack::MockRequest.env_for(path))
  body.close if body.respond_to?(:close)
  [$path, status]
end

paths = %W[/users/show/#{SECRET}?key=#{SECRET} /users/cached /users/welcome/#{SECRET} /users/broken
           /users/nested /users/about /users/#{SECRET} /open/#{SECRET} /admin/count
           /tools/ping/#{SECRET} /#{SECRET}]
statuses = paths.to_h { |path| get(path) }
queries = STATEMENTS.dup
puts JSON.generate(statuses:, queries:, allocations: allocations { get("/users/welcome/x") })
