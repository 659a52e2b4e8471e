<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tarjuman-project">
    <comment>Tarjuman project</comment>
    <icon name="tarjuman-desktop"/>
    <glob pattern="*.tarjuman"/>
  </mime-type>
  <mime-type type="application/x-tarjuman-batch">
    <comment>Tarjuman batch</comment>
    <icon name="tarjuman-desktop"/>
    <glob pattern="*.tarjuman-batch"/>
  </mime-type>
</mime-info>
