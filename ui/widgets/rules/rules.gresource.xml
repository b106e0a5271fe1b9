<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>rule-row.ui</file>
    <file>rule-table.ui</file>
    <file alias="css/rules.css">rules.css</file>
  </gresource>
</gresources>
