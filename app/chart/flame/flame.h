/* A flame graph of a top-down call tree, hanging from its root, with the widest frames first. */
#pragma once

#include "analysis/profile/library-frames.h"
#include "analysis/profile/profile.h"
#include "chart/painter.h"

typedef struct {
  TmColorRole role;
  double strength;   /* as for tm_theme_tint() */
  const char *label; /* untranslated; NULL ends a legend */
} TmFlameKey;

/* Gives frames another meaning than whose code they are. A node is one of the profile's tree. */
typedef struct {
  TmColor (*fill)(gconstpointer data, guint32 node, const TmTheme *theme);
  void (*describe)(gconstpointer data, guint32 node, GString *text); /* adds lines of figures */
  const TmFlameKey *legend;
  const char *legend_text; /* untranslated */
} TmFlameScheme;

typedef struct {
  const TmFlameScheme *scheme; /* NULL for the usual colours */
  gconstpointer data;
} TmFlameColors;

typedef struct {
  TmProfile *profile;
  TmFlameColors colors;
  guint32 zoom;     /* the node that fills the width, as do those above it */
  guint32 selected; /* a node, or TM_NONE */
  char *search;     /* private, as is the rest */
  guint16 *looks;
  TmLibraryFrames *libraries; /* NULL if the session does not tell them from the user's code */
} TmFlame;

typedef struct {
  double width, height;
  double row_height;
  double scroll; /* pixels above the top edge */
} TmFlameViewport;

typedef enum {
  TM_FLAME_UP,
  TM_FLAME_DOWN,
  TM_FLAME_LEFT,
  TM_FLAME_RIGHT,
} TmFlameMove;

/* `profile` must have a tree. */
TmFlame *tm_flame_new(TmProfile *profile);
void tm_flame_free(TmFlame *flame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmFlame, tm_flame_free)

/* The node in the first row: "(top)", or the focused method, which is then the node after it. */
static inline guint32 tm_flame_root(const TmFlame *flame)
{
  return flame->profile->tree->first_depth;
}

/* Names a node in a way that outlasts the profile: the tm_method_key() of each frame down to it. */
GArray *tm_flame_stack_of(const TmFlame *flame, guint32 node);
/* The node of as much of such a stack as is there. */
guint32 tm_flame_find_stack(const TmFlame *flame, const GArray *stack);

/* Marks the frames that are found, and fades the rest. `search` is from tm_search_prepare(). */
void tm_flame_set_search(TmFlame *flame, const char *search);

void tm_flame_draw(TmFlame *flame, TmPainter *painter, TmFlameViewport viewport);

/* Draws what the colours mean, on one line whose middle is at `y`. Returns its width. */
double tm_flame_draw_legend(const TmFlame *flame, TmPainter *painter, double x, double y);
/* The same in words; empty if they mean nothing. */
const char *tm_flame_describe_legend(const TmFlame *flame);

/* The row in which a node is drawn, from 0. */
guint tm_flame_row_of(const TmFlame *flame, guint32 node);

/* The rows that have a frame wide enough to draw. */
guint tm_flame_count_rows(const TmFlame *flame, double width);

/* The node drawn at that place, or TM_NONE. */
guint32 tm_flame_node_at(const TmFlame *flame, TmFlameViewport viewport, double x, double y);

/* Moves the selection, and zooms if that is needed to show it. */
void tm_flame_move(TmFlame *flame, TmFlameMove move, double width);

/* Selects a node, and zooms in or out as far as it takes to show it with its name. */
void tm_flame_reveal(TmFlame *flame, guint32 node, double width);

/* The frame's name and figures, on several lines. */
char *tm_flame_describe(const TmFlame *flame, guint32 node);
