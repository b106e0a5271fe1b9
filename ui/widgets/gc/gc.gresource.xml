<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>collection-details.ui</file>
    <file>range-figures.ui</file>
    <file>range-strip.ui</file>
    <file>scope-controls.ui</file>
    <file alias="css/gc.css">gc.css</file>
  </gresource>
</gresources>
