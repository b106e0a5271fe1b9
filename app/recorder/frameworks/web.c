#include "recorder/frameworks/web.h"

#include "format/record.h"
#include "recorder/base/names.h"
#include "recorder/base/requests.h"
#include "recorder/code/bodies.h"
#include "recorder/code/method-tables.h"
#include "recorder/frameworks/names.h"
#include "recorder/frameworks/paths.h"

#include <stdio.h>
#include <string.h>

/* A web request's note. The higher it is, the better the label. */
enum {
  IN_FRAMEWORK = 1 << 0,
  HAS_ROUTE = 1 << 1,
  HAS_CONTROLLER = 1 << 2,
  HAS_ACTION = 1 << 3,
  ONE_OPEN_ROUTE = 1 << 4, /* the bits from here up count Sinatra's running routes */
};

static const char UNKNOWN_ACTION[] = "*";

static TmFoundRequest *web_request(TmRubyThread *thread)
{
  TmFoundRequest *request = tm_request_innermost(thread);
  return request && request->kind == TM_REQUEST_WEB ? request : NULL;
}

static TmBytes env_text(VALUE env, const char *key)
{
  return tm_bytes_of(tm_hash_value(env, key));
}

/* A Proc need not name its argument, but as a rule the server that calls it does. */
static VALUE env_of_call(const TmVmFrame *frame)
{
  VALUE first = tm_frame_local(frame, 0);
  if (tm_has_type(first, RUBY_TYPE_HASH))
    return first;
  const TmVmFrame *caller = (const TmVmFrame *)((TmLevel)frame + tm_vm.frame_size);
  return tm_is_memo(caller->iseq, TM_MEMO_CODE) && tm_frame_kind(caller) != TM_FRAME_KIND_INTERNAL
             ? tm_frame_local(caller, tm_body_find_local(caller->iseq, tm_names.env))
             : tm_vm.nil;
}

/* In a fiber-based server, one request's fiber may resume another's. */
static bool is_part_of(const TmWatchedCall *call, const TmFoundRequest *request)
{
  const TmContext *context = call->event->context;
  return (request->level >= call->level && request->level < tm_context_bottom(context)) ||
         env_of_call((const TmVmFrame *)request->level) == env_of_call(call->event->frame);
}

static void add_env_path(TmPathLabel *label, VALUE env, const char *key)
{
  TmBytes path = env_text(env, key);
  tm_path_label_add_path(label, path.start, path.length);
}

/* The verb, and `remark` or else the path. Returns false if `env` is not Rack's. */
static bool describe(TmPathLabel *label, VALUE env, const char *remark)
{
  TmBytes verb = env_text(env, "REQUEST_METHOD");
  if (!verb.start)
    return false;
  tm_path_label_add_verb(label, verb.start, verb.length);
  tm_path_label_add_text(label, " ");
  if (!remark) {
    add_env_path(label, env, "SCRIPT_NAME");
    add_env_path(label, env, "PATH_INFO");
  }
  tm_path_label_add_text(label, remark ? remark : label->n_segments ? "" : "/");
  return true;
}

/* Once a framework has the request, its path says less than the framework's `remark`. */
static void enter(const TmWatchedCall *call, const char *remark)
{
  TmFoundRequest *request = web_request(call->thread);
  bool is_new = !request || !is_part_of(call, request);
  if (!is_new && request->note >= (remark ? HAS_ROUTE : IN_FRAMEWORK))
    return;
  TmPathLabel label = {0};
  if (!describe(&label, env_of_call(call->event->frame), remark))
    return;
  if (is_new)
    tm_request_begin(call->thread, TM_REQUEST_WEB, label.text, call->level);
  else
    tm_request_name(call->thread, label.text);
  if (remark && (request = web_request(call->thread)))
    request->note |= IN_FRAMEWORK;
}

static void enter_rack(const TmWatchedCall *call)
{
  enter(call, NULL);
}

static void enter_rails(const TmWatchedCall *call)
{
  enter(call, "(no action)");
}

static void enter_sinatra(const TmWatchedCall *call)
{
  enter(call, "(no route)");
}

static void name_action(const TmWatchedCall *call, TmBytes action)
{
  const char *controller = tm_name_of_module(rb_obj_class(call->event->self));
  char label[TM_TEXT_MAX];
  snprintf(label, sizeof label, "%s#%.*s", controller ? controller : "(anonymous)",
           (int)action.length, action.start);
  tm_request_name(call->thread, label);
}

static bool has_method(VALUE object, ID name)
{
  return name && tm_visible_method(tm_class_of(object), name).kind != TM_BODY_NONE;
}

/* Rails' request follows the action's name. */
static bool shows_error(const TmWatchedCall *call)
{
  VALUE env = tm_instance_variable(tm_frame_local(call->event->frame, 1), tm_names.at_env);
  return tm_is_true(tm_hash_value(env, "action_dispatch.exception"));
}

/* A route can take the action's name from the path, so it is trusted only if there is such a
 * method, or else once Rails has found a template for it. */
static void dispatch(const TmWatchedCall *call)
{
  if (!web_request(call->thread))
    tm_request_begin(call->thread, TM_REQUEST_WEB, "(no action)", call->level);
  TmFoundRequest *request = web_request(call->thread);
  if (!request || request->note >= HAS_CONTROLLER || shows_error(call))
    return;
  VALUE name = call->argument;
  TmBytes action = tm_bytes_of(tm_is_symbol(name) ? rb_sym2str(name) : name);
  bool is_known = has_method(call->event->self, tm_existing_id(action));
  request->note |= HAS_CONTROLLER | (is_known ? HAS_ACTION : 0);
  name_action(call, is_known ? action : tm_bytes_of_text(UNKNOWN_ACTION));
}

static void process(const TmWatchedCall *call)
{
  TmFoundRequest *request = web_request(call->thread);
  if (!request || (request->note & (HAS_CONTROLLER | HAS_ACTION)) != HAS_CONTROLLER)
    return;
  request->note |= HAS_ACTION;
  VALUE controller = call->event->self;
  TmBytes action = tm_bytes_of(tm_instance_variable(controller, tm_names.at_action_name));
  if (action.start && !has_method(controller, tm_names.action_missing))
    name_action(call, action);
}

/* If the controller's turn passes without an action, the next must not supply one. */
static void leave_dispatch(const TmWatchedCall *call)
{
  TmFoundRequest *request = web_request(call->thread);
  if (request && (request->note & HAS_CONTROLLER))
    request->note |= HAS_ACTION;
  tm_watched_end_request(call);
}

/* Sinatra has just stored "VERB pattern". A route that passes gives way to the next, but not to one
 * that it calls. */
static void enter_route(const TmWatchedCall *call)
{
  TmFoundRequest *request = web_request(call->thread);
  if (!request)
    return;
  bool may_name = request->note < HAS_CONTROLLER;
  request->note = (request->note | HAS_ROUTE) + ONE_OPEN_ROUTE;
  VALUE env = tm_instance_variable(call->event->self, tm_names.at_env);
  TmBytes route = env_text(env, "sinatra.route");
  const char *space = may_name && route.start ? memchr(route.start, ' ', route.length) : NULL;
  if (!space)
    return;
  size_t verb_length = (size_t)(space - route.start);
  TmPathLabel label = {0};
  tm_path_label_add_verb(&label, route.start, verb_length);
  tm_path_label_add_text(&label, " ");
  add_env_path(&label, env, "SCRIPT_NAME");
  tm_path_label_add_route(&label, space + 1, route.length - verb_length - 1);
  tm_request_name(call->thread, label.text);
}

static void leave_route(const TmWatchedCall *call)
{
  TmFoundRequest *request = web_request(call->thread);
  if (request && request->note >= ONE_OPEN_ROUTE)
    request->note -= ONE_OPEN_ROUTE;
}

const TmHandler TM_RACK_CALL = {enter_rack, tm_watched_end_request, .is_replayed = true};
const TmHandler TM_RAILS_CALL = {enter_rails, tm_watched_end_request, .is_replayed = true};
const TmHandler TM_SINATRA_CALL = {enter_sinatra, tm_watched_end_request, .is_replayed = true};
const TmHandler TM_RAILS_DISPATCH = {dispatch, leave_dispatch, .is_replayed = true};
const TmHandler TM_RAILS_PROCESS = {.enter = process, .is_replayed = true};
const TmHandler TM_SINATRA_ROUTE = {enter_route, leave_route, .is_replayed = true};
