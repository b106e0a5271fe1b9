#include "recorder/process-facts.h"

#include "recorder/base/recorder.h"
#include "recorder/base/spool-writer.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  MAX_FACTS = 64
};

static char *program_name;
static struct {
  TmRecordType type;
  char *text;
} facts[MAX_FACTS];
static size_t n_facts;

static void add_fact(TmRecordType type, const char *text)
{
  if (n_facts < MAX_FACTS && (facts[n_facts].text = strdup(text)))
    facts[n_facts++].type = type;
}

void tm_facts_gather(VALUE program, VALUE library_dirs)
{
  program_name = strdup(tm_string_text(program));
  VALUE dir;
  for (long i = 0; (dir = rb_ary_entry(library_dirs, i)) != tm_vm.nil; i++)
    add_fact(TM_RECORD_LIBRARY_DIR, tm_string_text(dir));

  /* No other variable is stored: they can hold secrets. */
  for (char **variable = environ; *variable; variable++)
    if (strncmp(*variable, "RUBY_GC_", strlen("RUBY_GC_")) == 0)
      add_fact(TM_RECORD_TUNING, *variable);
}

void tm_facts_write(size_t gc_count)
{
  tm_spool_write(TM_RECORD_PROCESS,
                 TM_NUMBERS((uint64_t)getpid(), (uint64_t)getppid(), tm_now(), gc_count),
                 ruby_version, program_name);
  for (size_t i = 0; i < n_facts; i++)
    tm_spool_write(facts[i].type, NULL, 0, facts[i].text, NULL);
  if (tm_recorder.is_late)
    TM_WRITE(TM_RECORD_NOTICE, TM_NOTICE_JOINED_LATE);
}
