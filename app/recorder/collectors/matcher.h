/* Decides which collector, if any, a call belongs to. */
#pragma once

#include "recorder/base/texts.h"
#include "recorder/base/vm.h"

typedef struct {
  VALUE receiver_class;
  VALUE owner;
  ID name;            /* as called, so an alias is a method of its own */
  bool through_super; /* then it is not the method that the receiver's class inherits */
} TmCallee;

typedef struct {
  bool found;
  bool inherited;
  uint32_t collector; /* in the control file */
  TmText *label; /* of the call as a request; only tm_matcher_find() gives it, and for a Collect */
} TmMatch;

/* The last row that matches. Every row that does is noted as having matched. */
TmMatch tm_matcher_find(const TmCallee *call);
TmMatch tm_matcher_find_afresh(const TmCallee *call);

/* Whether some collector's method part fits `name`. */
bool tm_matcher_wants_id(ID name);

/* Whether a collector's class part names `holder`, a class, module or singleton class. A bare
 * name counts for the first of these, and not for the second. */
bool tm_matcher_names(uint32_t collector, VALUE holder);
bool tm_matcher_names_holder(VALUE holder);

/* Whether some collector's class part fits a constant's whole path. */
bool tm_matcher_names_path(const char *path);

/* Whether the collector is for methods of that side of a class: its instances' or its own. */
bool tm_matcher_fits_kind(uint32_t collector, VALUE holder);

/* Whether lookup from `klass` reaches `module` only after `other`. */
bool tm_matcher_is_further_up(VALUE klass, VALUE module, VALUE other);

/* Whether every object or every class has the methods of `module`. */
bool tm_matcher_is_universal(VALUE module);

/* Classes have changed: forget earlier answers. */
void tm_matcher_forget(void);

/* The collectors have changed. */
void tm_matcher_clear(void);
