<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>compare-page.ui</file>
    <file>diff-card.ui</file>
    <file>run-list.ui</file>
    <file alias="css/compare.css">compare.css</file>
    <file alias="icons/scalable/actions/tm-compare-symbolic.svg">tm-compare-symbolic.svg</file>
  </gresource>
</gresources>
