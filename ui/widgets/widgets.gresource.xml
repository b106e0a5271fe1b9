<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>job.ui</file>
    <file alias="css/widgets.css">widgets.css</file>
  </gresource>
</gresources>
