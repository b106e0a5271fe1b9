<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>collection-table.ui</file>
    <file>collections-page.ui</file>
    <file alias="css/collections.css">collections.css</file>
    <file alias="icons/scalable/actions/tm-collections-symbolic.svg">tm-collections-symbolic.svg</file>
  </gresource>
</gresources>
