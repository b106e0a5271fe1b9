<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>timeline-page.ui</file>
    <file alias="css/timeline.css">timeline.css</file>
    <file alias="icons/scalable/actions/tm-timeline-symbolic.svg">tm-timeline-symbolic.svg</file>
  </gresource>
</gresources>
