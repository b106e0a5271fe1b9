#include "ui/pages/findings/finding-card.h"

#include "analysis/gc-variables.h"
#include "ui/widgets/sheets/sheet-view.h"

#include <glib/gi18n.h>

struct _TmFindingCard {
  GtkBox parent_instance;
  GtkImage *icon;
  GtkLabel *title, *text;
  GtkBox *settings, *buttons;
};

G_DEFINE_FINAL_TYPE(TmFindingCard, tm_finding_card, GTK_TYPE_BOX)

typedef enum {
  TONE_NEUTRAL,
  TONE_GOOD,
  TONE_BAD,
} Tone;

static TmFindingCard *new_card(Tone tone, const char *title, const char *text)
{
  static const char *const looks[][2] = {{"dialog-question-symbolic", "dim-label"},
                                         {"object-select-symbolic", "success"},
                                         {"dialog-warning-symbolic", "warning"}};
  TmFindingCard *self = g_object_new(TM_TYPE_FINDING_CARD, NULL);
  gtk_image_set_from_icon_name(self->icon, looks[tone][0]);
  gtk_widget_add_css_class(GTK_WIDGET(self->icon), looks[tone][1]);
  gtk_label_set_text(self->title, title);
  gtk_label_set_text(self->text, text);
  return self;
}

static void add_button(TmFindingCard *self, const char *label, const char *action, GVariant *target)
{
  GtkWidget *button = gtk_button_new_with_label(label);
  gtk_actionable_set_action_target_value(GTK_ACTIONABLE(button), target);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
  gtk_accessible_update_relation(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY,
                                 self->title, NULL, -1);
  gtk_box_append(self->buttons, button);
  gtk_widget_set_visible(GTK_WIDGET(self->buttons), TRUE);
}

static void link_evidence(TmFindingCard *self, TmEvidence evidence)
{
  const char *labels[] = {_("Show Statistics"), _("Show Slow Requests"), _("Show Triggers")};
  add_button(self, labels[evidence], "findings.view",
             g_variant_new_string(TM_EVIDENCE_IDS[evidence]));
}

static void link_label(TmFindingCard *self, const char *label)
{
  if (label)
    add_button(self, _("Explore Requests"), "findings.requests", g_variant_new_string(label));
}

GtkWidget *tm_finding_card_new(const TmFinding *finding)
{
  TmFindingCard *self = new_card(TONE_BAD, finding->title, finding->text->str);
  link_label(self, finding->label);
  if (finding->is_about_memory)
    add_button(self, _("Explore Memory"), "win.page", g_variant_new_string("memory"));
  if (!isnan(finding->weight.range.start)) {
    if (!finding->label)
      link_evidence(self, finding->evidence);
    add_button(self, _("Show on Timeline"), "findings.timeline",
               g_variant_new("(dd)", finding->weight.range.start, finding->weight.range.end));
  }
  if (finding->settings->len > 0) {
    g_autofree char *lines = tm_export_lines(finding->settings);
    gtk_box_append(self->settings, tm_code_box_new(lines));
    gtk_widget_set_visible(GTK_WIDGET(self->settings), TRUE);
    add_button(self, _("Try Settings…"), "findings.view", g_variant_new_string("tune"));
  }
  return GTK_WIDGET(self);
}

GtkWidget *tm_finding_card_new_for_verdict(const TmVerdict *verdict, gboolean is_main)
{
  Tone tone = verdict->is_notable                  ? TONE_BAD
              : verdict->blame == TM_BLAME_UNKNOWN ? TONE_NEUTRAL
              : verdict->blame == TM_BLAME_NOT_GC  ? (verdict->label ? TONE_NEUTRAL : TONE_GOOD)
                                                   : TONE_BAD;
  TmFindingCard *self = new_card(tone, verdict->title, verdict->text);
  if (is_main)
    gtk_widget_set_css_classes(GTK_WIDGET(self->title), (const char *[]){"title-3", NULL});
  link_label(self, verdict->label);
  if (verdict->requests ? verdict->requests->latency.count > 0 : verdict->blame != TM_BLAME_UNKNOWN)
    link_evidence(self, verdict->requests ? TM_EVIDENCE_SLOW_CALLS : TM_EVIDENCE_STATISTICS);
  return GTK_WIDGET(self);
}

GtkWidget *tm_finding_card_new_for_no_findings(const TmAnalysis *analysis)
{
  const char *title, *text;
  tm_analysis_explain_no_findings(analysis, &title, &text);
  return GTK_WIDGET(
      new_card(tm_analysis_is_healthy(analysis) ? TONE_GOOD : TONE_NEUTRAL, title, text));
}

static void tm_finding_card_class_init(TmFindingCardClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/finding-card.ui");
  gtk_widget_class_bind_template_child(widget_class, TmFindingCard, icon);
  gtk_widget_class_bind_template_child(widget_class, TmFindingCard, title);
  gtk_widget_class_bind_template_child(widget_class, TmFindingCard, text);
  gtk_widget_class_bind_template_child(widget_class, TmFindingCard, settings);
  gtk_widget_class_bind_template_child(widget_class, TmFindingCard, buttons);
}

static void tm_finding_card_init(TmFindingCard *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
