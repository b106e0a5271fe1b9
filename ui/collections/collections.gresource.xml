<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>collection-details.ui</file>
    <file>collection-table.ui</file>
    <file>collections-page.ui</file>
    <file>range-figures.ui</file>
    <file>scope-controls.ui</file>
    <file alias="css/collections.css">collections.css</file>
  </gresource>
</gresources>
