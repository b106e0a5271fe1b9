<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>banner.ui</file>
    <file>record-controls.ui</file>
    <file>export-dialog.ui</file>
    <file>sheet.ui</file>
    <file>window.ui</file>
    <file alias="css/shell.css">shell.css</file>
    <file alias="example.tidemark" compressed="true">examples/example.tidemark</file>
    <file alias="icons/scalable/apps/org.tidemark.Tidemark.svg">icons/org.tidemark.Tidemark.svg</file>
    <file alias="icons/scalable/actions/tm-snapshot-symbolic.svg">tm-snapshot-symbolic.svg</file>
  </gresource>
</gresources>
