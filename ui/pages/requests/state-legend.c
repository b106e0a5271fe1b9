#include "ui/pages/requests/state-legend.h"

#include "chart/theme.h"

#include <glib/gi18n.h>

struct _TmStateLegend {
  AdwBin parent_instance;
  GtkLabel *label;
  guint states; /* a bit for each TmThreadState */
};

G_DEFINE_FINAL_TYPE(TmStateLegend, tm_state_legend, ADW_TYPE_BIN)

static const char *const MEANINGS[TM_N_THREAD_STATES] = {
    [TM_THREAD_UNKNOWN] = N_("the recording does not tell"),
    [TM_THREAD_RUNNING] = N_("runs Ruby code on a processor"),
    [TM_THREAD_GC] = N_("runs a GC, or waits for another thread’s"),
    [TM_THREAD_DESCHEDULED] = N_("holds the GVL, but has no processor"),
    [TM_THREAD_GVL] = N_("could run, but another thread holds Ruby’s global lock"),
    [TM_THREAD_BLOCKED] = N_("waits for I/O, a lock or the end of a sleep"),
    [TM_THREAD_WAITING] = N_("is blocked or waits for the GVL, which Ruby 3.1 cannot tell apart"),
};

static void append_key(GString *markup, TmColor color, const char *title)
{
  g_autoptr(GString) unbroken = g_string_new(title);
  g_string_replace(unbroken, " ", "\u00a0", 0);
  g_autofree char *key = g_markup_printf_escaped(
      "<span color=\"#%02x%02x%02x\" alpha=\"100%%\" size=\"larger\">■</span>\u00a0%s",
      (int)(color.red * 255), (int)(color.green * 255), (int)(color.blue * 255), unbroken->str);
  g_string_append_printf(markup, "%s%s", markup->len ? "   " : "", key);
}

static void update(TmStateLegend *self)
{
  AdwStyleManager *style = adw_style_manager_get_default();
  const TmTheme *theme =
      tm_theme_get(adw_style_manager_get_dark(style), adw_style_manager_get_high_contrast(style));
  g_autoptr(GString) markup = g_string_new(NULL);
  g_autoptr(GString) meanings = g_string_new(NULL);
  for (int place = 0; place < TM_N_THREAD_STATES; place++) {
    TmThreadState state = TM_STATE_ORDER[place];
    if (!(self->states >> state & 1))
      continue;
    const char *title = tm_thread_state_title(state);
    append_key(markup, theme->roles[tm_thread_state_role(state)],
               state == TM_THREAD_WAITING ? _("Waiting (not split on Ruby 3.1)") : title);
    g_string_append_printf(meanings, "%s%s: %s", meanings->len ? "\n" : "", title,
                           _(MEANINGS[state]));
  }
  gtk_label_set_markup(self->label, markup->str);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->label), meanings->str);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->label), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 meanings->str, -1);
}

void tm_state_legend_fit(TmStateLegend *self, const TmRequestGroups *groups)
{
  guint before = self->states;
  self->states = 0;
  for (guint i = 0; i < groups->groups->len; i++)
    for (int state = 0; state < TM_N_THREAD_STATES; state++) {
      const TmRequestMean *mean = &tm_request_group_at(groups, i)->all;
      double least = state == TM_THREAD_UNKNOWN ? mean->latency / 200 : 0;
      self->states |= (guint)(mean->seconds[state] > least) << state;
    }
  if (self->states != before)
    update(self);
}

static void tm_state_legend_class_init(TmStateLegendClass *class)
{
}

static void tm_state_legend_init(TmStateLegend *self)
{
  self->label =
      g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END,
                   "xalign", 1.0, "justify", GTK_JUSTIFY_RIGHT, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->label), "caption");
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->label));
  g_signal_connect_object(adw_style_manager_get_default(), "notify", G_CALLBACK(update), self,
                          G_CONNECT_SWAPPED);
}
