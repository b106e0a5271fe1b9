#include "config.h"

#include "cli/commands.h"
#include "core/paths.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>

static const struct {
  const char *name;
  TmCommand *run;
  const char *summary;
} COMMANDS[] = {
    {"record", tm_command_record, N_("Run a Ruby program and record it")},
    {"attach", tm_command_attach, N_("Record a Ruby that is already running")},
    {"control", tm_command_control, N_("Start, stop or save the recording of a running program")},
    {"collectors", tm_command_collectors, N_("List or edit the saved collectors")},
    {"filters", tm_command_filters, N_("List or edit the saved filters")},
    {"summary", tm_command_summary, N_("Print a session’s GC figures")},
    {"chart", tm_command_chart, N_("Draw the GC timeline")},
    {"report", tm_command_report, N_("Print a method profile")},
    {"export", tm_command_export, N_("Write a session for another tool")},
    {"stats", tm_command_stats, N_("Print GC statistics, slow requests and triggers")},
    {"requests", tm_command_requests, N_("Say which requests are slow, and why")},
    {"memory", tm_command_memory, N_("Say why memory grows")},
    {"findings", tm_command_findings, N_("Say what is worth fixing")},
    {"compare", tm_command_compare, N_("Compare runs")},
    {"tune", tm_command_tune, N_("Try GC settings on a program")},
    {"recover", tm_command_recover, N_("Rebuild recordings that were cut off")},
    {NULL},
};

static void print_usage(FILE *stream)
{
  fprintf(stream, "%s\n\n", _("Usage: tidemark-cli COMMAND [OPTION…]"));
  for (int i = 0; COMMANDS[i].name; i++)
    fprintf(stream, "  %-12s%s\n", COMMANDS[i].name, _(COMMANDS[i].summary));
  fprintf(stream, "\n%s\n", _("Run “tidemark-cli COMMAND --help” for a command’s options."));
}

static int run(TmCommand *command, char **argv)
{
  g_auto(GStrv) arguments = g_strdupv(argv);
  g_autoptr(GError) error = NULL;
  int status = command(&arguments, &error);
  if (error) {
    tm_cli_tell("%s", error->message);
    return TM_EXIT_UNUSABLE;
  }
  if (fflush(stdout) != 0 || ferror(stdout)) {
    tm_cli_tell(_("Cannot write “%s”: %s"), _("standard output"), g_strerror(errno));
    return TM_EXIT_UNUSABLE;
  }
  return status;
}

int main(int argc, char **argv)
{
  tm_locale_init();
  /* Servers often have no locale, and GLib would then reject names that are not ASCII. */
  if (g_str_equal(nl_langinfo(CODESET), "ANSI_X3.4-1968"))
    setlocale(LC_CTYPE, "C.UTF-8");

  if (argc < 2) {
    print_usage(stderr);
    return TM_EXIT_UNUSABLE;
  }
  if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
    print_usage(stdout);
    return TM_EXIT_OK;
  }
  if (g_str_equal(argv[1], "--version")) {
    puts("tidemark-cli " TM_VERSION);
    return TM_EXIT_OK;
  }
  for (int i = 0; COMMANDS[i].name; i++)
    if (g_str_equal(argv[1], COMMANDS[i].name))
      return run(COMMANDS[i].run, argv + 1);

  tm_cli_tell(_("There is no command “%s”"), argv[1]);
  print_usage(stderr);
  return TM_EXIT_UNUSABLE;
}
