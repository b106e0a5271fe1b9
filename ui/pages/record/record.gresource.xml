<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>chosen-program.ui</file>
    <file>flag-rows.ui</file>
    <file>other-recording.ui</file>
    <file>process-chooser.ui</file>
    <file>program-output.ui</file>
    <file>program-rows.ui</file>
    <file>record-page.ui</file>
    <file>ruby-summary.ui</file>
    <file alias="css/record.css">record.css</file>
  </gresource>
</gresources>
