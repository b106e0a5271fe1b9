#include "chart/flame/diff-flame.h"

#include "chart/flame/flame-image.h"

#include <glib/gi18n.h>

#define UNCHANGED_STRENGTH 0.25
#define LEAST_STRENGTH 0.4

static TmColor fill_frame(gconstpointer data, guint32 node, const TmTheme *theme)
{
  const TmDiffSide *side = data;
  TmChange change = tm_stack_diff_change(side->diff, side->merged_nodes[node]);
  if (change.outcome <= TM_OUTCOME_NOISE)
    return tm_theme_tint(theme, theme->roles[TM_COLOR_NEUTRAL], UNCHANGED_STRENGTH);
  /* A doubling is as strong as a halving, and a stack on one side only is strongest. */
  double kept =
      MIN(change.base.median, change.new.median) / MAX(change.base.median, change.new.median);
  return tm_theme_tint(theme, theme->roles[change.relative > 0 ? TM_COLOR_MORE : TM_COLOR_LESS],
                       1 - (1 - LEAST_STRENGTH) * kept);
}

static void describe_frame(gconstpointer data, guint32 node, GString *text)
{
  const TmDiffSide *side = data;
  tm_stack_diff_describe_node(side->diff, side->merged_nodes[node], text);
}

TmFlameColors tm_diff_flame_colors(const TmDiffSide *side)
{
  static const TmFlameKey legend[] = {{TM_COLOR_MORE, 1, N_("Rose")},
                                      {TM_COLOR_LESS, 1, N_("Fell")},
                                      {TM_COLOR_NEUTRAL, UNCHANGED_STRENGTH, N_("Within noise")},
                                      {0}};
  static const TmFlameScheme scheme = {
      fill_frame, describe_frame, legend,
      N_("Stacks that rose are red, those that fell are blue, and those within noise are grey. A "
         "stronger colour is a larger change.")};
  return (TmFlameColors){&scheme, side};
}

static char *write_caption(const TmStackDiff *diff, TmSide side)
{
  const TmComparison *comparison = diff->comparison;
  GString *text = g_string_new(NULL);
  if (side == TM_SIDE_NEW) {
    g_autofree char *narrowing = tm_comparison_explain_method_figures(comparison);
    tm_flame_caption_add(text, diff->summary);
    if (*narrowing)
      tm_flame_caption_add(text, narrowing);
    if (comparison->is_cut_by_range)
      tm_flame_caption_add(text, _("This shows only a part of the session."));
    for (guint i = 0; i < comparison->warnings->len; i++)
      tm_flame_caption_add(text, comparison->warnings->pdata[i]);
  }
  tm_flame_caption_add(text,
                       side == TM_SIDE_NEW
                           ? _("Widths are as in the new runs.")
                           : _("Widths are as in the base runs, which shows what has vanished."));
  return g_string_free(text, FALSE);
}

gboolean tm_diff_flame_write_image(FILE *stream, TmImageFormat format, const TmStackDiff *diff,
                                   GError **error)
{
  g_autoptr(TmFlame) new = tm_flame_new(diff->sides[TM_SIDE_NEW].profile);
  g_autoptr(TmFlame) base = tm_flame_new(diff->sides[TM_SIDE_BASE].profile);
  new->colors = tm_diff_flame_colors(&diff->sides[TM_SIDE_NEW]);
  base->colors = tm_diff_flame_colors(&diff->sides[TM_SIDE_BASE]);
  g_autofree char *new_caption = write_caption(diff, TM_SIDE_NEW);
  g_autofree char *base_caption = write_caption(diff, TM_SIDE_BASE);
  TmFlameFigure figures[] = {{new, new_caption}, {base, base_caption}};
  return tm_flame_write_figures(stream, format, figures, G_N_ELEMENTS(figures), error);
}
