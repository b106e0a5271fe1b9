/* How one object holds another. Packed heaps store these numbers, so add new ones at the end. */
#pragma once

typedef enum {
  TM_LINK_INTERNAL,     /* in no way that Ruby code could name, or the source does not say */
  TM_LINK_ROOT,         /* one of Ruby's own roots, such as "vm" */
  TM_LINK_GLOBAL,       /* "$name" */
  TM_LINK_CONSTANT,     /* "NAME", of the holder */
  TM_LINK_VARIABLE,     /* "@name" or "@@name" */
  TM_LINK_MEMBER,       /* "name", of a Struct or a Data */
  TM_LINK_ELEMENT,      /* of an Array, or a value of a Hash; no name */
  TM_LINK_KEY,          /* of a Hash; no name */
  TM_LINK_LOCAL,        /* "name", a local variable of a closure or of a running method */
  TM_LINK_THREAD,       /* from the root to a Thread; its name, which may be empty */
  TM_LINK_THREAD_LOCAL, /* "name", of a thread or its fiber */
  TM_LINK_CLASS,        /* to the holder's class; no name */
  TM_N_LINK_KINDS,
} TmHeapLinkKind;
