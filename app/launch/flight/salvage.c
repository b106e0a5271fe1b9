#include "launch/flight/salvage.h"

#include "launch/flight/tape.h"

typedef struct {
  TmSalvage *salvage;
  TmTape *tape;
  guint64 keep, latest;
} Scan;

static void free_spool(gpointer spool)
{
  g_free(((TmSalvagedSpool *)spool)->name);
  g_free(spool);
}

static void note_spool(TmSalvage *salvage, TmFields fields)
{
  TmSalvagedSpool spool = {tm_take_number(&fields)};
  TmFields text = tm_take_text(&fields);
  g_autofree char *name = g_strndup((const char *)text.at, (gsize)(text.end - text.at));
  spool.name = g_path_get_basename(name);
  spool.taken = tm_take_number(&fields);
  g_hash_table_insert(salvage->spools, GSIZE_TO_POINTER(spool.image),
                      g_memdup2(&spool, sizeof spool));
  salvage->n_images = MAX(salvage->n_images, spool.image + 1);
}

static void note_records(Scan *scan, TmFields records)
{
  guint64 image = tm_take_number(&records);
  TmSalvagedSpool *spool = g_hash_table_lookup(scan->salvage->spools, GSIZE_TO_POINTER(image));
  if (spool)
    spool->taken += (guint64)(records.end - records.at);
  TmRecordType type;
  for (TmFields fields; tm_take_record(&records, &type, &fields);) {
    guint64 time = type == TM_RECORD_PROGRESS ? tm_take_number(&fields) : 0;
    scan->latest = MAX(scan->latest, time);
  }
}

/* Whether more records can follow it. */
static gboolean is_of_body(TmFrameType type)
{
  return type != TM_FRAME_SESSION && type != TM_FRAME_LEDGER_IMAGE &&
         type != TM_FRAME_LEDGER_PAUSE && type != TM_FRAME_CHUNK_END && type != TM_FRAME_PROBLEM &&
         type != TM_FRAME_END;
}

TmSalvage *tm_salvage_new(TmFields file)
{
  TmSalvage *salvage = g_new0(TmSalvage, 1);
  salvage->spools = g_hash_table_new_full(NULL, NULL, NULL, free_spool);
  Scan scan = {salvage, tm_tape_new()};
  guint64 chunk_offset = 0;
  TmFrame frame;
  for (TmFields rest = file;;) {
    if (tm_take_signature(&rest) == TM_FRAME_STATE_GOOD)
      chunk_offset = (guint64)(rest.at - file.at) - TM_SIGNATURE_SIZE;
    if (tm_take_frame(&rest, &frame) != TM_FRAME_STATE_GOOD)
      break;
    if (frame.type == TM_FRAME_CHUNK) {
      tm_take_number(&frame.payload);
      TmTapeMark mark = {tm_take_number(&frame.payload), chunk_offset};
      g_array_append_val(scan.tape->marks, mark);
    } else if (frame.type == TM_FRAME_KEEP) {
      scan.keep = tm_take_number(&frame.payload);
    } else if (frame.type == TM_FRAME_SPOOL) {
      note_spool(salvage, frame.payload);
    } else if (frame.type == TM_FRAME_RECORDS) {
      note_records(&scan, frame.payload);
    }
    if (is_of_body(frame.type))
      salvage->end = (gsize)(rest.at - file.at);
  }
  guint first = tm_tape_find(scan.tape, scan.latest - MIN(scan.keep, scan.latest));
  salvage->start = tm_tape_mark_at(scan.tape, first).offset;
  tm_tape_free(scan.tape);
  return salvage;
}

void tm_salvage_free(TmSalvage *salvage)
{
  g_hash_table_unref(salvage->spools);
  g_free(salvage);
}
