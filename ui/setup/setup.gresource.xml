<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark/setup">
    <file>collectors-page.ui</file>
    <file>filters-page.ui</file>
    <file>program-output.ui</file>
    <file>record-page.ui</file>
    <file>rule-row.ui</file>
    <file>rule-table.ui</file>
  </gresource>
  <gresource prefix="/org/tidemark/Tidemark/css">
    <file>setup.css</file>
  </gresource>
</gresources>
