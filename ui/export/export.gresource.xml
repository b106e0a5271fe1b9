<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>export-dialog.ui</file>
  </gresource>
</gresources>
