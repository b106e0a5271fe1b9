<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>flag-rows.ui</file>
    <file>program-output.ui</file>
    <file>program-rows.ui</file>
    <file>record-page.ui</file>
    <file alias="css/record.css">record.css</file>
  </gresource>
</gresources>
