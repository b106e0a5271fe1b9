/* Reads the methods of classes and modules from Ruby's own tables. The public API allocates for
 * each question, and asks through methods that the program can redefine. */
#pragma once

#include "recorder/base/vm.h"
#include "recorder/code/id-table.h"

typedef TmIdTable TmVmMethodTable;
typedef void TmFunction(void);

typedef enum {
  TM_BODY_NONE, /* undefined */
  TM_BODY_RUBY,
  TM_BODY_C,
  TM_BODY_ATTRIBUTE,
  TM_BODY_SILENT, /* made from a Symbol's or a Method's proc: Ruby announces no call of it */
} TmBodyKind;

typedef struct {
  TmBodyKind kind;
  ID name;
  VALUE owner;
  VALUE code;           /* the instruction sequence of a Ruby body */
  TmFunction *function; /* of a C body, if it has one */
  VALUE definition;     /* which holds that */
} TmDefinition;

/* Nothing else here may be used unless this returns true. */
bool tm_method_tables_check_layout(void);

/* The next link of a superclass chain, or 0. */
VALUE tm_chain_next(VALUE link);

/* A module and its links share one table, which never moves. It may be NULL. */
const TmVmMethodTable *tm_table_of_link(VALUE link);
const TmVmMethodTable *tm_table_of_module(VALUE module);

/* Gives the methods in turn; `*position` starts at 0. */
bool tm_table_next(const TmVmMethodTable *table, int *position, TmDefinition *method);

/* The module's own method, past any prepended modules. */
TmDefinition tm_own_method(VALUE module, ID name);

/* The method that an instance of `klass` would call. */
TmDefinition tm_visible_method(VALUE klass, ID name);

/* Puts `function` behind the C method that `holder` has, or has an alias of, as `name` with that
 * arity. Returns the former one; NULL if there is none, or it is `function` already. Defining the
 * method anew would run the program's callbacks, and fail on a frozen module. YJIT's code may go on
 * calling the function that it knows. */
TmFunction *tm_replace_function(VALUE holder, ID name, int arity, TmFunction *function);
void tm_restore_function(VALUE holder, TmFunction *function, TmFunction *former);

/* Visits every class, module and singleton class. It walks the whole heap. */
void tm_each_module(void (*visit)(VALUE module, void *data), void *data);
