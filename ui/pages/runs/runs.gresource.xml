<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>run-row.ui</file>
    <file>runs-page.ui</file>
  </gresource>
</gresources>
