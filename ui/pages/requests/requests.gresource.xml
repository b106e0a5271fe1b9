<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>label-table.ui</file>
    <file>label-view.ui</file>
    <file>request-view.ui</file>
    <file>requests-page.ui</file>
    <file alias="css/requests.css">requests.css</file>
    <file alias="icons/scalable/actions/tm-requests-symbolic.svg">tm-requests-symbolic.svg</file>
  </gresource>
</gresources>
