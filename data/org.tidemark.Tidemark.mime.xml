<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tidemark">
    <comment>Tidemark session</comment>
    <comment xml:lang="de">Tidemark-Sitzung</comment>
    <comment xml:lang="ja">Tidemark セッション</comment>
    <icon name="org.tidemark.Tidemark"/>
    <glob pattern="*.tidemark"/>
    <magic priority="50">
      <match type="string" offset="0" value="TIDEMARK"/>
    </magic>
  </mime-type>
</mime-info>
