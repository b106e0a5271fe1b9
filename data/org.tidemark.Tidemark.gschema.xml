<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.tidemark.Tidemark" path="/org/tidemark/Tidemark/">
    <key name="window-size" type="(ii)">
      <default>(1200, 760)</default>
      <summary>Width and height of the last window that was closed</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether that window was maximized</summary>
    </key>
    <key name="last-program" type="(sss)">
      <default>('', '', '')</default>
      <summary>Command, working folder and environment that were last recorded</summary>
    </key>
    <key name="history-budget" type="u">
      <range min="1" max="1000000"/>
      <default>2000</default>
      <summary>Megabytes that the history of runs may take on disk</summary>
    </key>
  </schema>
</schemalist>
