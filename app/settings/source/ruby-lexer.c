#include "settings/source/ruby-lexer.h"

#include <string.h>

enum {
  MAX_DEPTH = 32
};

static const struct {
  const char *word;
  TmLexerState state;
  gboolean can_modify;
} KEYWORDS[] = {
    {"alias"},
    {"and"},
    {"begin"},
    {"break", TM_AFTER_JUMP},
    {"case"},
    {"class", TM_AFTER_VALUE}, /* so that "class <<self" begins no heredoc */
    {"def"},
    {"do"},
    {"else"},
    {"elsif"},
    {"end", TM_AFTER_VALUE},
    {"ensure"},
    {"for"},
    {"if", .can_modify = TRUE},
    {"in"},
    {"module"},
    {"next", TM_AFTER_JUMP},
    {"not"},
    {"or"},
    {"rescue"},
    {"return", TM_AFTER_JUMP},
    {"then"},
    {"undef"},
    {"unless", .can_modify = TRUE},
    {"until", .can_modify = TRUE},
    {"when"},
    {"while", .can_modify = TRUE},
};

/* Each comes before any that it begins with. */
static const char *const OPERATORS[] = {
    "[]=", "[]", "**", "<=>", "===", "==", "=~", "!=", "!~", "<<", ">>", "<=", ">=", "+@",
    "-@",  "+",  "-",  "*",   "/",   "%",  "&",  "|",  "^",  "<",  ">",  "~",  "!",  "`"};

gboolean tm_token_is(TmToken token, const char *text)
{
  return strncmp(token.text, text, token.length) == 0 && text[token.length] == '\0';
}

static gboolean is_word_byte(char byte)
{
  return g_ascii_isalnum(byte) || byte == '_' || (guchar)byte >= 0x80;
}

static const char *skip_word(const char *at)
{
  while (is_word_byte(*at))
    at++;
  return at;
}

/* A word with its ? or !, or an operator. */
static const char *skip_name(const char *at)
{
  const char *end = skip_word(at);
  if (end > at)
    return end + ((*end == '?' || *end == '!') && (end[1] != '=' || end[2] == '>'));
  for (guint i = 0; i < G_N_ELEMENTS(OPERATORS); i++)
    if (strncmp(at, OPERATORS[i], strlen(OPERATORS[i])) == 0)
      return at + strlen(OPERATORS[i]);
  return at;
}

static const char *next_line(const char *at)
{
  at += strcspn(at, "\n");
  return at + (*at != '\0');
}

static gboolean begins_with(const char *at, const char *text)
{
  return strncmp(at, text, strlen(text)) == 0;
}

static gboolean line_is(const char *line, const char *text, gsize length)
{
  return strncmp(line, text, length) == 0 && strchr("\r\n", line[length]);
}

static void skip_heredocs(TmRubyLexer *lexer)
{
  for (guint i = 0; i < lexer->n_heredocs; i++) {
    TmToken word = lexer->heredocs[i];
    gboolean may_be_indented = word.kind == TM_TOKEN_WORD;
    for (gboolean ended = FALSE; *lexer->at && !ended; lexer->at = next_line(lexer->at))
      ended = line_is(lexer->at + (may_be_indented ? strspn(lexer->at, " \t") : 0), word.text,
                      word.length);
  }
  lexer->n_heredocs = 0;
}

/* Returns whether there was any. It stops at the end of a line. */
static gboolean skip_space(TmRubyLexer *lexer)
{
  const char *from = lexer->at;
  for (;;) {
    const char *at = lexer->at;
    gboolean begins_line = at == lexer->start || at[-1] == '\n';
    if (begins_line && begins_with(at, "=begin")) {
      while (*at && !begins_with(at, "=end"))
        at = next_line(at);
      lexer->at = next_line(at);
    } else if (begins_line && line_is(at, "__END__", strlen("__END__"))) {
      lexer->at += strlen(at);
    } else if (*at == '#') {
      lexer->at += strcspn(at, "\n");
    } else if (*at == '\\' && at[1] && strchr("\r\n", at[1])) {
      lexer->at = next_line(at);
      skip_heredocs(lexer);
    } else if (*at != '\n' && g_ascii_isspace(*at)) {
      lexer->at++;
    } else {
      return at > from;
    }
  }
}

static void skip_interpolation(TmRubyLexer *lexer)
{
  lexer->state = TM_AFTER_OPERATOR;
  lexer->depth++;
  for (guint open = 1; open > 0 && *lexer->at;) {
    TmToken token = tm_ruby_next_token(lexer);
    if (token.kind == TM_TOKEN_MARK)
      open += (*token.text == '{') - (*token.text == '}');
  }
  lexer->depth--;
}

/* From the opening delimiter. */
static void skip_quoted(TmRubyLexer *lexer, gboolean interpolates)
{
  static const char BRACKETS[] = "([{<", CLOSERS[] = ")]}>";
  char opener = *lexer->at++;
  const char *bracket = strchr(BRACKETS, opener);
  char closer = bracket ? CLOSERS[bracket - BRACKETS] : opener;
  for (guint open = 1; open > 0 && *lexer->at;) {
    char byte = *lexer->at++;
    if (byte == '\\' && *lexer->at) {
      lexer->at++;
    } else if (byte == closer) {
      open--;
    } else if (byte == opener) {
      open++;
    } else if (byte == '#' && *lexer->at == '{' && interpolates && lexer->depth < MAX_DEPTH) {
      lexer->at++;
      skip_interpolation(lexer);
    }
  }
}

static gboolean begin_heredoc(TmRubyLexer *lexer)
{
  const char *at = lexer->at + strlen("<<");
  gboolean indented = *at == '~' || *at == '-';
  at += indented;
  gboolean quoted = *at && strchr("\"'`", *at);
  const char *word = at + quoted;
  const char *end = quoted ? word + strcspn(word, (char[]){*at, '\n', '\0'}) : skip_word(word);
  gboolean is_append = lexer->state == TM_AFTER_NAME && !indented && g_ascii_islower(*at);
  if ((quoted ? *end != *at : end == word || g_ascii_isdigit(*word)) || is_append ||
      lexer->n_heredocs == TM_MAX_HEREDOCS)
    return FALSE;
  lexer->heredocs[lexer->n_heredocs++] =
      (TmToken){indented ? TM_TOKEN_WORD : TM_TOKEN_LITERAL, word, end - word};
  lexer->at = end + quoted;
  return TRUE;
}

static gboolean skip_percent_literal(TmRubyLexer *lexer)
{
  const char *at = lexer->at + 1;
  char kind = *at && strchr("qQwWiIrsx", *at) ? *at++ : 'Q';
  if (!g_ascii_ispunct(*at))
    return FALSE;
  lexer->at = at;
  skip_quoted(lexer, !strchr("qwis", kind));
  return TRUE;
}

/* As ?a or ?\n. */
static gboolean skip_character(TmRubyLexer *lexer)
{
  const char *at = lexer->at + 1;
  gboolean escaped = *at == '\\' && at[1];
  if (!*at || g_ascii_isspace(*at) || (is_word_byte(*at) && is_word_byte(at[1])))
    return FALSE;
  lexer->at = at + 1 + escaped;
  return TRUE;
}

/* Ruby knows which names are variables. Without that, spacing tells "puts /a/" from "size / 2". */
static gboolean skip_literal(TmRubyLexer *lexer, gboolean spaced)
{
  const char *at = lexer->at;
  gboolean value_is_due =
      lexer->state == TM_AFTER_OPERATOR || lexer->state == TM_AFTER_JUMP ||
      (lexer->state == TM_AFTER_NAME && spaced && !g_ascii_isspace(at[1]) && at[1] != '=');
  if (*at == '"' || *at == '\'' || *at == '`' || (*at == '/' && value_is_due))
    skip_quoted(lexer, *at != '\'');
  else if (*at == '$' && at[1])
    lexer->at = MAX(skip_word(at + 1), at + 2);
  else if (*at == '@' || g_ascii_isdigit(*at))
    lexer->at = skip_word(at + strspn(at, "@"));
  else
    return value_is_due && (*at == '%'   ? skip_percent_literal(lexer)
                            : *at == '?' ? skip_character(lexer)
                                         : begins_with(at, "<<") && begin_heredoc(lexer));
  return TRUE;
}

static TmToken take(TmRubyLexer *lexer, TmTokenKind kind, const char *end, TmLexerState state)
{
  TmToken token = {kind, lexer->at, end - lexer->at};
  lexer->at = end;
  lexer->state = state;
  return token;
}

static TmToken take_word(TmRubyLexer *lexer)
{
  TmLexerState before = lexer->state;
  const char *end = skip_name(lexer->at);
  if (*end == ':' && end[1] != ':')
    return take(lexer, TM_TOKEN_LITERAL, end + 1, TM_AFTER_OPERATOR);
  TmToken token = take(lexer, TM_TOKEN_WORD, end, TM_AFTER_NAME);
  for (guint i = 0; i < G_N_ELEMENTS(KEYWORDS); i++) {
    if (*token.text != *KEYWORDS[i].word || !tm_token_is(token, KEYWORDS[i].word))
      continue;
    gboolean modifies = KEYWORDS[i].can_modify && before != TM_AFTER_OPERATOR;
    token.kind = modifies ? TM_TOKEN_MODIFIER : TM_TOKEN_KEYWORD;
    lexer->state = KEYWORDS[i].state;
  }
  return token;
}

static TmToken take_mark(TmRubyLexer *lexer)
{
  const char *at = lexer->at;
  if (begins_with(at, ".."))
    return take(lexer, TM_TOKEN_LITERAL, at + strspn(at, "."), TM_AFTER_JUMP);
  if (begins_with(at, "::") || *at == '.')
    return take(lexer, TM_TOKEN_MARK, at + (*at == '.' ? 1 : 2), TM_AFTER_DOT);
  if (*at == ':' && skip_name(at + 1) > at + 1) {
    const char *end = skip_name(++lexer->at);
    return take(lexer, TM_TOKEN_SYMBOL, end + (*end == '=' && end[1] != '>'), TM_AFTER_VALUE);
  }
  return take(lexer, TM_TOKEN_MARK, at + (begins_with(at, "<<") ? 2 : 1),
              strchr(")]}", *at) ? TM_AFTER_VALUE : TM_AFTER_OPERATOR);
}

TmToken tm_ruby_next_token(TmRubyLexer *lexer)
{
  gboolean spaced = skip_space(lexer);
  while (*lexer->at == '\n') {
    gboolean goes_on = lexer->state == TM_AFTER_OPERATOR || lexer->state == TM_AFTER_DOT;
    TmToken token = take(lexer, TM_TOKEN_END_OF_STATEMENT, lexer->at + 1,
                         goes_on ? lexer->state : TM_AFTER_OPERATOR);
    skip_heredocs(lexer);
    if (!goes_on)
      return token;
    skip_space(lexer);
  }
  const char *at = lexer->at;
  if (!*at)
    return take(lexer, TM_TOKEN_END_OF_TEXT, at, lexer->state);
  if (*at == ';')
    return take(lexer, TM_TOKEN_END_OF_STATEMENT, at + 1, TM_AFTER_OPERATOR);
  if (lexer->state == TM_AFTER_DOT && skip_name(at) > at)
    return take(lexer, TM_TOKEN_WORD, skip_name(at), TM_AFTER_NAME);
  if (skip_literal(lexer, spaced)) {
    lexer->state = TM_AFTER_VALUE;
    return (TmToken){TM_TOKEN_LITERAL, at, lexer->at - at};
  }
  return is_word_byte(*at) ? take_word(lexer) : take_mark(lexer);
}

TmToken tm_ruby_next_name(TmRubyLexer *lexer)
{
  skip_space(lexer);
  const char *end = skip_name(lexer->at);
  gboolean is_setter = end > lexer->at && is_word_byte(end[-1]) && *end == '=';
  return take(lexer, TM_TOKEN_WORD, end + is_setter, TM_AFTER_VALUE);
}

gboolean tm_ruby_accept(TmRubyLexer *lexer, const char *text)
{
  skip_space(lexer);
  if (!begins_with(lexer->at, text))
    return FALSE;
  take(lexer, TM_TOKEN_MARK, lexer->at + strlen(text), TM_AFTER_OPERATOR);
  return TRUE;
}
