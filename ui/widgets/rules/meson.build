ui_sources += files(
  'completion.c',
  'name-field.c',
  'rule-actions.c',
  'rule-drag.c',
  'rule-editor.c',
  'rule-list.c',
  'rule-row.c',
  'rule-table.c',
)
ui_resources += gnome.compile_resources('rules-resources', 'rules.gresource.xml',
  c_name: 'tm_rules',
)
