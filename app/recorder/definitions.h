/* Tells the watcher (tidemark_watcher.rb) when code is compiled and when methods and classes
 * appear or change. Ruby's callbacks for that do nothing by default, so they are replaced. */
#pragma once

#include "recorder/ruby-api.h"

void tm_definitions_define(VALUE native);
