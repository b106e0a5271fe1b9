<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>banner.ui</file>
    <file alias="example.tidemark" compressed="true">examples/example.tidemark</file>
    <file>job.ui</file>
    <file>sheet.ui</file>
    <file>window.ui</file>
    <file alias="css/shell.css">shell.css</file>
  </gresource>
  <gresource prefix="/org/tidemark/Tidemark/icons/scalable/actions">
    <file alias="tm-collections-symbolic.svg">icons/tm-collections-symbolic.svg</file>
    <file alias="tm-collectors-symbolic.svg">icons/tm-collectors-symbolic.svg</file>
    <file alias="tm-compare-symbolic.svg">icons/tm-compare-symbolic.svg</file>
    <file alias="tm-filters-symbolic.svg">icons/tm-filters-symbolic.svg</file>
    <file alias="tm-findings-symbolic.svg">icons/tm-findings-symbolic.svg</file>
    <file alias="tm-methods-symbolic.svg">icons/tm-methods-symbolic.svg</file>
    <file alias="tm-timeline-symbolic.svg">icons/tm-timeline-symbolic.svg</file>
  </gresource>
  <gresource prefix="/org/tidemark/Tidemark/icons/scalable/apps">
    <file alias="org.tidemark.Tidemark.svg">icons/org.tidemark.Tidemark.svg</file>
  </gresource>
</gresources>
