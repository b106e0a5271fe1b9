/* A contrast's verdict, and the phrases that it shares with tables and findings. */
#pragma once

#include "analysis/latency/contrast.h"

/* Sets `title` and `text` from the rest. */
void tm_contrast_judge(TmContrast *contrast);

/* A sentence on the numbers of queries; NULL unless the slowest make markedly more. */
char *tm_word_extra_queries(const TmRequestGroup *group);

/* "Net::HTTP.get → IO#wait_readable"; NULL if the line calls no one library method. */
char *tm_name_callee(const TmSession *session, const TmPlace *place);

/* A query's text, without its middle if it has more than `width` characters. */
char *tm_shorten_query(const TmSession *session, guint32 label, glong width);

/* For a query in a sentence. */
#define TM_QUERY_WIDTH 160
