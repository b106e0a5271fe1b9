/* The recorder's global event hooks. They are remembered, because Ruby drops every hook part of
 * the way through its shutdown. */
#pragma once

#include "recorder/base/ruby-api.h"

void tm_vm_add_hook(RubyHook *hook, uint32_t events);

/* Returns whether Ruby still had it. */
bool tm_vm_remove_hook(RubyHook *hook);

/* Gives Ruby again those that were added and not removed. */
void tm_vm_restore_hooks(void);
