<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>finding-card.ui</file>
    <file>findings-page.ui</file>
    <file>tune-view.ui</file>
    <file alias="css/findings.css">findings.css</file>
    <file alias="icons/scalable/actions/tm-findings-symbolic.svg">tm-findings-symbolic.svg</file>
  </gresource>
</gresources>
