<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-roc-classifier">
    <comment>RoC classifier</comment>
    <icon name="roc"/>
    <glob pattern="*.roc"/>
  </mime-type>
  <mime-type type="application/x-roc-project">
    <comment>RoC project</comment>
    <icon name="roc"/>
    <glob pattern="*.rocp"/>
  </mime-type>
</mime-info>
