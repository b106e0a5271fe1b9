<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>filters-page.ui</file>
    <file alias="icons/scalable/actions/tm-filters-symbolic.svg">tm-filters-symbolic.svg</file>
  </gresource>
</gresources>
