#include "recorder/frameworks/names.h"

TmFrameworkNames tm_names;

void tm_names_intern(void)
{
  tm_names = (TmFrameworkNames){
      .call = rb_intern("call"),
      .env = rb_intern("env"),
      .action_missing = rb_intern("action_missing"),
      .at_app = rb_intern("@app"),
      .at_env = rb_intern("@env"),
      .at_mapping = rb_intern("@mapping"),
      .at_run = rb_intern("@run"),
      .at_action_name = rb_intern("@_action_name"),
      .at_processed_sql = rb_intern("@processed_sql"),
      .at_raw_sql = rb_intern("@raw_sql"),
  };
}
