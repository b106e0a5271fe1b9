<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file alias="flame-view.ui">flame/flame-view.ui</file>
    <file>job.ui</file>
    <file>source-window.ui</file>
    <file alias="css/widgets.css">widgets.css</file>
  </gresource>
</gresources>
