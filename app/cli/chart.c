#include "chart/timeline/timeline-image.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/output-options.h"
#include "core/error.h"
#include "core/method-name.h"
#include "core/output-file.h"

#include <glib/gi18n.h>

typedef struct {
  char *output, *format, *x, *layout, *series, *title, *process;
  TmTimelineImage image;
  TmScope scope;
} Request;

static void clear_request(Request *request)
{
  g_free(request->output);
  g_free(request->format);
  g_free(request->x);
  g_free(request->layout);
  g_free(request->series);
  g_free(request->title);
  g_free(request->process);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, clear_request)

static gboolean parse(char ***arguments, Request *request, GError **error)
{
  TmTimelineImage *image = &request->image;
  g_autofree char *ids = g_strjoinv(", ", (char **)TM_SERIES_IDS);
  g_autofree char *series_help = g_strdup_printf(_("Draw only these: %s"), ids);
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output,
       _("The image to write, ending in .png, .svg or .pdf"), _("OUT")},
      {"format", 0, 0, G_OPTION_ARG_STRING, &request->format,
       _("The format, where the name does not tell it"), "png|svg|pdf"},
      {"width", 0, 0, G_OPTION_ARG_INT, &image->width, _("Width of the image"), _("PIXELS")},
      {"height", 0, 0, G_OPTION_ARG_INT, &image->height, _("Height of the image"), _("PIXELS")},
      {"dark", 0, 0, G_OPTION_ARG_NONE, &image->dark, _("Use dark colours")},
      {"high-contrast", 0, 0, G_OPTION_ARG_NONE, &image->high_contrast, _("Use high contrast")},
      {"log", 0, 0, G_OPTION_ARG_NONE, &image->logarithmic, _("Use a logarithmic scale for times")},
      {"layout", 0, 0, G_OPTION_ARG_STRING, &request->layout,
       _("One bar for each GC, or a track each for wall, mark and sweep"), "stacked|lanes"},
      {"x-axis", 0, 0, G_OPTION_ARG_STRING, &request->x, _("What the x axis shows"), "time|number"},
      {"series", 0, 0, G_OPTION_ARG_STRING, &request->series, series_help, _("NAME,…")},
      {"threads", 0, 0, G_OPTION_ARG_NONE, &image->threads,
       _("Add each thread’s states and requests")},
      {"process", 0, 0, G_OPTION_ARG_STRING, &request->process, _("Draw only this process"),
       _("PID")},
      {"title", 0, 0, G_OPTION_ARG_STRING, &request->title, _("The heading"), _("TEXT")},
      {NULL},
  };
  return tm_cli_parse(arguments, _("FILE… -o OUT"), _("Draw the GC timeline"), entries,
                      (GOptionGroup *[]){tm_cli_scope_options(&request->scope), NULL}, error);
}

static int choose_format(const Request *request, GError **error)
{
  if (request->output && request->format)
    return tm_cli_choose("--format", request->format, TM_IMAGE_FORMAT_IDS, error);
  int format = request->output ? tm_image_format_for_path(request->output) : -1;
  if (format < 0)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("chart needs -o with a name that ends in .png, .svg or .pdf, or -o with "
                          "--format"));
  return format;
}

static gboolean check_side(const char *option, int pixels, int least, GError **error)
{
  if (pixels == 0 || (pixels >= least && pixels <= TM_IMAGE_MAX_SIDE))
    return TRUE;
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("%s must be between %d and %d"), option, least,
              TM_IMAGE_MAX_SIDE);
  return FALSE;
}

static gboolean choose_looks(Request *request, GError **error)
{
  static const char *const X_IDS[] = {"time", "number", NULL};
  int x = request->x ? tm_cli_choose("--x-axis", request->x, X_IDS, error) : 0;
  if (x < 0)
    return FALSE;
  int layout = request->layout ? tm_cli_choose("--layout", request->layout, TM_LAYOUT_IDS, error)
                               : TM_LAYOUT_STACKED;
  if (layout < 0)
    return FALSE;
  request->image.layout = layout;
  request->image.by_number = x == 1;
  request->image.title = request->title;

  g_auto(GStrv) names = g_strsplit(request->series ? request->series : "", ",", -1);
  for (char **name = names; *name; name++) {
    int series = tm_cli_choose("--series", g_strstrip(*name), TM_SERIES_IDS, error);
    if (series < 0)
      return FALSE;
    request->image.series |= TM_SERIES_BIT(series);
  }
  return check_side("--width", request->image.width, TM_TIMELINE_MIN_WIDTH, error) &&
         check_side("--height", request->image.height, TM_TIMELINE_MIN_HEIGHT, error);
}

static gboolean check_series(const Request *request, const TmSession *session, GError **error)
{
  TmSeriesSet wanted =
      request->image.series | (request->image.threads ? TM_SERIES_BIT(TM_SERIES_THREADS) : 0);
  TmSeriesSet lacking = wanted & ~tm_series_map(session, request->image.layout).available;
  if (!lacking || session->gcs.length == 0)
    return TRUE;
  g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE, _("This file has no data for the series “%s”"),
              TM_SERIES_IDS[g_bit_nth_lsf(lacking, -1)]);
  return FALSE;
}

int tm_command_chart(char ***arguments, GError **error)
{
  g_auto(Request) request = {.scope = TM_SCOPE_WHOLE};
  if (!parse(arguments, &request, error))
    return TM_EXIT_UNUSABLE;
  const char *const *paths = tm_cli_files(*arguments, error);
  if (!paths)
    return TM_EXIT_UNUSABLE;
  int format = choose_format(&request, error);
  if (format < 0 || !choose_looks(&request, error))
    return TM_EXIT_UNUSABLE;

  g_autoptr(TmSession) session = tm_cli_load_all(paths, TM_ALL_TIME, error);
  if (!session)
    return TM_EXIT_UNUSABLE;
  for (guint i = 0; i < session->warnings->len; i++) {
    g_autofree char *warning = tm_printable_text(session->warnings->pdata[i]);
    tm_cli_tell("%s", warning);
  }
  if (!session->has_gc_data && session->snippet)
    fprintf(stderr, "%s\n", session->snippet);
  if (!check_series(&request, session, error) ||
      !tm_cli_pick_process(request.process, session, &request.scope.process, error))
    return TM_EXIT_UNUSABLE;

  g_autoptr(TmOutputFile) output = tm_output_file_open(request.output, 0666, error);
  return output &&
                 tm_timeline_write_image(output->stream, format, session, &request.scope,
                                         &request.image, error) &&
                 tm_output_file_commit(output, error)
             ? TM_EXIT_OK
             : TM_EXIT_UNUSABLE;
}
