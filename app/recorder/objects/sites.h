/* Decides which new objects are sampled. A site is an instruction and the type of object that it
 * makes. Each has a stride: an object is chosen with one chance in that many, by a draw of its own,
 * and then stands for that many. The stride depends only on earlier objects, so sums are unbiased.
 */
#pragma once

#include "recorder/base/vm.h"

/* What a sampled object counts for in its site's figures. */
typedef struct {
  uint16_t place, tag; /* of the site */
  uint16_t weight;     /* the stride with which it was chosen */
  uint16_t era;        /* in which it was made */
  float bytes;         /* as last measured; 0 before that */
  uint8_t age;         /* rises with each GC that it outlives, until it counts as kept */
} TmSiteShare;

bool tm_sites_init(void);
void tm_sites_begin(void); /* in each process */
void tm_sites_stop(void);
size_t tm_sites_bytes(void);

/* For every new object. Returns whether it is chosen, and then fills `share`. */
bool tm_sites_choose(const TmEvent *event, TmSiteShare *share);

/* What becomes of a chosen one. The work on it `began` then; `fullness` is the table's. */
void tm_sites_note_sample(const TmSiteShare *share, uint64_t began, float fullness);
void tm_sites_note_size(TmSiteShare *share, float bytes);
void tm_sites_note_survival(TmSiteShare *share);
void tm_sites_note_death(const TmSiteShare *share);
