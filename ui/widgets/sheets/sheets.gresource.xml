<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>scope-bar.ui</file>
    <file alias="css/sheets.css">sheets.css</file>
  </gresource>
</gresources>
