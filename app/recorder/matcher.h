/* Decides which collector, if any, a call belongs to. */
#pragma once

#include "recorder/vm.h"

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
} TmMatch;

/* The last row that matches. Every row that does is noted as having matched. */
TmMatch tm_matcher_find(const TmCallee *call);
TmMatch tm_matcher_find_named(const TmCallee *call, const char *name);

/* Whether some collector's method part fits `name`. */
bool tm_matcher_wants_name(const char *name);
bool tm_matcher_wants_id(ID name);

/* Whether a method of this name is worth watching whichever class it turns up in. */
bool tm_matcher_wants_name_anywhere(const char *name);

/* Whether some collector's class part names `holder`, a class, module or singleton class. */
bool tm_matcher_names_holder(VALUE holder);

/* Whether lookup from `klass` reaches `module` only after `other`. */
bool tm_matcher_is_further_up(VALUE klass, VALUE module, VALUE other);

/* Whether every object or every class has the methods of `module`. */
bool tm_matcher_is_universal(VALUE module);

/* Classes have changed: forget earlier answers. */
void tm_matcher_forget(void);
