<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>collectors-page.ui</file>
    <file>set-menu.ui</file>
    <file alias="icons/scalable/actions/tm-collectors-symbolic.svg">tm-collectors-symbolic.svg</file>
  </gresource>
</gresources>
