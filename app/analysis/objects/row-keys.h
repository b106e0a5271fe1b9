/* The row of a tally that each sampled object belongs to. */
#pragma once

#include "analysis/objects/tally.h"

typedef struct TmRowKeys TmRowKeys;

/* Borrows the session. */
TmRowKeys *tm_row_keys_new(const TmSession *session, TmObjectGrouping grouping);
void tm_row_keys_free(TmRowKeys *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRowKeys, tm_row_keys_free)

/* Objects with equal keys share a row. */
guint64 tm_row_keys_find(TmRowKeys *keys, const TmObjectSample *object);

/* As TmObjectRow.name. */
const char *tm_row_keys_name(const TmRowKeys *keys, guint64 key);

const TmNodeSite *tm_row_keys_site(const TmRowKeys *keys, const TmObjectSample *object);
