<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>method-details.ui</file>
    <file>method-table.ui</file>
    <file>methods-page.ui</file>
    <file>search-bar.ui</file>
    <file>shape-bar.ui</file>
    <file>time-choices.ui</file>
    <file alias="css/methods.css">methods.css</file>
    <file alias="icons/scalable/actions/tm-methods-symbolic.svg">tm-methods-symbolic.svg</file>
  </gresource>
</gresources>
