#include "ui/pages/compare/diff-card.h"

#include "analysis/common.h"
#include "chart/flame/diff-flame.h"
#include "ui/widgets/flame/flame-view.h"

struct _TmDiffCard {
  GtkBox parent_instance;
  GtkLabel *summary;
  GtkToggleButton *by_base, *by_new;
  GtkWidget *rise, *fall;
  TmFlameView *flame;
  const TmStackDiff *diff;
};

G_DEFINE_FINAL_TYPE(TmDiffCard, tm_diff_card, GTK_TYPE_BOX)

static void show_side(TmDiffCard *self)
{
  if (!self->diff)
    return;
  const TmDiffSide *side =
      &self->diff->sides[gtk_toggle_button_get_active(self->by_base) ? TM_SIDE_BASE : TM_SIDE_NEW];
  tm_flame_view_show_colored(self->flame, side->profile, tm_diff_flame_colors(side));
}

/* A stack that fell may be gone from the new runs, so it is shown among the base runs'. */
static void go_to_largest(TmDiffCard *self, GtkWidget *button)
{
  TmSide side = button == self->rise ? TM_SIDE_NEW : TM_SIDE_BASE;
  gtk_toggle_button_set_active(side == TM_SIDE_NEW ? self->by_new : self->by_base, TRUE);
  tm_flame_view_reveal(self->flame, self->diff->sides[side].largest);
}

void tm_diff_card_show(TmDiffCard *self, const TmStackDiff *diff)
{
  self->diff = diff;
  tm_flame_view_reset(self->flame);
  gtk_widget_set_visible(GTK_WIDGET(self), diff != NULL);
  gtk_widget_set_sensitive(self->rise, diff && diff->sides[TM_SIDE_NEW].largest != TM_NONE);
  gtk_widget_set_sensitive(self->fall, diff && diff->sides[TM_SIDE_BASE].largest != TM_NONE);
  if (!diff)
    return;
  g_autoptr(GString) text = g_string_new(diff->summary);
  g_autofree char *narrowing = tm_comparison_explain_method_figures(diff->comparison);
  if (*narrowing)
    tm_say(text, "%s", narrowing);
  gtk_label_set_text(self->summary, text->str);
  show_side(self);
}

static void tm_diff_card_class_init(TmDiffCardClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(TM_TYPE_FLAME_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/diff-card.ui");
  gtk_widget_class_bind_template_child(widget_class, TmDiffCard, summary);
  gtk_widget_class_bind_template_child(widget_class, TmDiffCard, by_base);
  gtk_widget_class_bind_template_child(widget_class, TmDiffCard, by_new);
  gtk_widget_class_bind_template_child(widget_class, TmDiffCard, rise);
  gtk_widget_class_bind_template_child(widget_class, TmDiffCard, fall);
  gtk_widget_class_bind_template_child(widget_class, TmDiffCard, flame);
  gtk_widget_class_bind_template_callback(widget_class, go_to_largest);
  gtk_widget_class_bind_template_callback(widget_class, show_side);
}

static void tm_diff_card_init(TmDiffCard *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
