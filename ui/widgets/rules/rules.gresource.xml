<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>rule-editor.ui</file>
    <file>rule-list.ui</file>
    <file>rule-table.ui</file>
    <file alias="css/rules.css">rules.css</file>
    <file alias="icons/scalable/actions/tm-handle-symbolic.svg">tm-handle-symbolic.svg</file>
  </gresource>
</gresources>
