#include "settings/source/ruby-definitions.h"

#include "core/method-name.h"
#include "settings/source/ruby-lexer.h"

#include <string.h>

enum {
  MAX_NESTING = 200
};

/* Anything that an "end" or a closing brace closes. Its texts are in the reader's chunk. */
typedef struct {
  const char *module; /* in which constants are defined: "" at the top, NULL if unknown */
  const char *owner;  /* of the methods defined here; NULL if unknown */
  gboolean singleton;
  gboolean module_function;
  gboolean is_brace;
} Scope;

typedef struct {
  TmRubyLexer lexer;
  GStringChunk *texts;
  GHashTable *modules; /* the full names of those met so far */
  GPtrArray *methods;
  Scope scopes[MAX_NESTING];
  guint depth;
  gboolean too_deep;
  /* Within one statement: */
  TmToken previous;
  gboolean loop_is_open;   /* so a "do" is the loop's own, and not a block */
  const char *block_owner; /* the class that the next block defines */
} Reader;

static Scope *top(Reader *self)
{
  return &self->scopes[self->depth];
}

static void enter(Reader *self, Scope scope, gboolean is_brace)
{
  self->too_deep = self->depth + 1 == MAX_NESTING;
  scope.is_brace = is_brace;
  if (!self->too_deep)
    self->scopes[++self->depth] = scope;
}

static void leave(Reader *self, gboolean is_brace)
{
  if (self->depth > 0 && top(self)->is_brace == is_brace)
    self->depth--;
}

static gboolean is_constant(TmToken token)
{
  return token.kind == TM_TOKEN_WORD && token.length > 0 &&
         g_unichar_isupper(g_utf8_get_char_validated(token.text, token.length));
}

/* NULL if the outer name is unknown, or no collector could have one so long. */
static const char *join(Reader *self, const char *outer, TmToken name)
{
  if (!outer || !is_constant(name) || strlen(outer) + name.length >= TM_PATTERN_MAX)
    return NULL;
  g_autofree char *joined =
      g_strdup_printf("%s%s%.*s", outer, *outer ? "::" : "", (int)name.length, name.text);
  return g_string_chunk_insert_const(self->texts, joined);
}

/* As Ruby does, from the innermost module outwards. One that this file has not defined is taken to
 * be at the top level. */
static const char *look_up(Reader *self, TmToken name)
{
  if (tm_token_is(name, "self"))
    return self->depth > 0 && !top(self)->singleton ? top(self)->owner : NULL;
  for (guint i = self->depth; i > 0; i--) {
    const char *candidate = join(self, self->scopes[i].module, name);
    if (candidate && g_hash_table_contains(self->modules, candidate))
      return candidate;
  }
  return join(self, "", name);
}

/* A, A::B or ::A. One that `is_defined` here belongs to the enclosing module. */
static const char *read_path(Reader *self, gboolean is_defined)
{
  gboolean from_top = tm_ruby_accept(&self->lexer, "::");
  TmToken name = tm_ruby_next_name(&self->lexer);
  gboolean goes_on = tm_ruby_accept(&self->lexer, "::");
  const char *path = from_top                 ? join(self, "", name)
                     : is_defined && !goes_on ? join(self, top(self)->module, name)
                                              : look_up(self, name);
  for (; goes_on; goes_on = tm_ruby_accept(&self->lexer, "::"))
    path = join(self, path, tm_ruby_next_name(&self->lexer));
  return path;
}

static void read_class(Reader *self)
{
  if (tm_ruby_accept(&self->lexer, "<<")) {
    const char *object = read_path(self, FALSE);
    gboolean is_call = tm_ruby_accept(&self->lexer, ".");
    enter(self, (Scope){NULL, is_call ? NULL : object, .singleton = TRUE}, FALSE);
    return;
  }
  const char *path = read_path(self, TRUE);
  if (path)
    g_hash_table_add(self->modules, (gpointer)path);
  enter(self, (Scope){path, path}, FALSE);
}

static void add_method(Reader *self, const char *owner, gboolean singleton, TmToken name)
{
  if (!owner || name.length == 0 || name.length >= TM_PATTERN_MAX)
    return;
  g_autofree char *full =
      g_strdup_printf("%s%c%.*s", owner, singleton ? '.' : '#', (int)name.length, name.text);
  char *pattern = g_utf8_validate(full, -1, NULL) ? tm_method_name_to_pattern(full) : NULL;
  if (pattern)
    g_ptr_array_add(self->methods, pattern);
}

/* From after the opening bracket. */
static void skip_brackets(Reader *self)
{
  for (guint open = 1; open > 0 && *self->lexer.at;) {
    TmToken token = tm_ruby_next_token(&self->lexer);
    if (token.kind == TM_TOKEN_MARK)
      open += (*token.text == '(') - (*token.text == ')');
  }
}

static void read_def(Reader *self)
{
  Scope scope = *top(self);
  if (tm_ruby_accept(&self->lexer, "("))
    skip_brackets(self);
  TmToken name = tm_ruby_next_name(&self->lexer);
  if (tm_ruby_accept(&self->lexer, ".") || tm_ruby_accept(&self->lexer, "::")) {
    add_method(self, look_up(self, name), TRUE, tm_ruby_next_name(&self->lexer));
  } else {
    gboolean is_exported = scope.module_function || tm_token_is(self->previous, "module_function");
    add_method(self, scope.owner, scope.singleton, name);
    if (is_exported)
      add_method(self, scope.owner, TRUE, name);
  }
  if (tm_ruby_accept(&self->lexer, "("))
    skip_brackets(self);
  gboolean is_endless = tm_ruby_accept(&self->lexer, "=");
  self->lexer.state = TM_AFTER_OPERATOR;
  if (!is_endless)
    enter(self, (Scope){scope.module}, FALSE);
}

static void enter_block(Reader *self, gboolean is_brace)
{
  enter(self, (Scope){top(self)->module, g_steal_pointer(&self->block_owner)}, is_brace);
}

static void skip_names(Reader *self, guint count)
{
  for (guint i = 0; i < count; i++) {
    tm_ruby_accept(&self->lexer, ":");
    tm_ruby_next_name(&self->lexer);
  }
}

static void read_keyword(Reader *self, TmToken word)
{
  gboolean is_loop =
      tm_token_is(word, "while") || tm_token_is(word, "until") || tm_token_is(word, "for");
  if (tm_token_is(word, "class") || tm_token_is(word, "module"))
    read_class(self);
  else if (tm_token_is(word, "def"))
    read_def(self);
  else if (tm_token_is(word, "end"))
    leave(self, FALSE);
  else if (tm_token_is(word, "do") && !self->loop_is_open)
    enter_block(self, FALSE);
  else if (tm_token_is(word, "alias") || tm_token_is(word, "undef"))
    skip_names(self, tm_token_is(word, "alias") ? 2 : 1);
  else if (is_loop || tm_token_is(word, "if") || tm_token_is(word, "unless") ||
           tm_token_is(word, "case") || tm_token_is(word, "begin"))
    enter(self, *top(self), FALSE);
  if (is_loop || tm_token_is(word, "do"))
    self->loop_is_open = is_loop;
}

/* Alone, it applies to the methods that follow; with symbols, to those. */
static void read_module_function(Reader *self)
{
  TmRubyLexer ahead = self->lexer;
  TmToken token = tm_ruby_next_token(&ahead);
  if (token.kind == TM_TOKEN_END_OF_STATEMENT)
    top(self)->module_function = TRUE;
  for (; token.kind == TM_TOKEN_SYMBOL || token.kind == TM_TOKEN_MARK;
       token = tm_ruby_next_token(&ahead))
    if (token.kind == TM_TOKEN_SYMBOL)
      add_method(self, top(self)->owner, TRUE, token);
}

/* As in "Point = Struct.new(:x, :y) do". */
static void read_assignment(Reader *self)
{
  static const char *const makers[] = {"Struct.new", "Class.new", "Module.new", "Data.define"};
  for (guint i = 0; i < G_N_ELEMENTS(makers); i++) {
    if (!tm_ruby_accept(&self->lexer, makers[i]))
      continue;
    self->lexer.state = TM_AFTER_NAME;
    self->block_owner = join(self, top(self)->module, self->previous);
    if (tm_ruby_accept(&self->lexer, "("))
      skip_brackets(self);
  }
}

static void read_word(Reader *self, TmToken word)
{
  if (tm_token_is(word, "module_function"))
    read_module_function(self);
  else if (tm_token_is(word, "class_methods")) /* of ActiveSupport::Concern */
    self->block_owner = join(self, top(self)->owner,
                             (TmToken){TM_TOKEN_WORD, "ClassMethods", strlen("ClassMethods")});
  else if (tm_token_is(word, "private") || tm_token_is(word, "public"))
    top(self)->module_function = FALSE;
}

static void read_token(Reader *self, TmToken token)
{
  if (token.kind == TM_TOKEN_KEYWORD) {
    read_keyword(self, token);
  } else if (token.kind == TM_TOKEN_WORD) {
    read_word(self, token);
  } else if (token.kind == TM_TOKEN_END_OF_STATEMENT) {
    self->loop_is_open = FALSE;
    self->block_owner = NULL;
  } else if (token.kind == TM_TOKEN_MARK && *token.text == '{') {
    enter_block(self, TRUE);
  } else if (token.kind == TM_TOKEN_MARK && *token.text == '}') {
    leave(self, TRUE);
  } else if (token.kind == TM_TOKEN_MARK && *token.text == '=' && is_constant(self->previous)) {
    read_assignment(self);
  }
}

GPtrArray *tm_ruby_find_methods(const char *source)
{
  g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
  g_autoptr(GHashTable) modules = g_hash_table_new(g_str_hash, g_str_equal);
  Reader self = {
      .lexer = {source, source},
      .texts = texts,
      .modules = modules,
      .methods = g_ptr_array_new_with_free_func(g_free),
      .scopes = {{"", "Object"}},
      .previous = {.text = ""},
  };
  while (*self.lexer.at && !self.too_deep) {
    TmToken token = tm_ruby_next_token(&self.lexer);
    read_token(&self, token);
    self.previous = token;
  }
  return self.methods;
}
