<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>holders-view.ui</file>
    <file>memory-page.ui</file>
    <file>objects-view.ui</file>
    <file alias="css/memory.css">memory.css</file>
    <file alias="icons/scalable/actions/tm-memory-symbolic.svg">tm-memory-symbolic.svg</file>
  </gresource>
</gresources>
