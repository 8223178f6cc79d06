<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sinew-project">
    <comment>sinew project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="sinew"/>
    <glob pattern="*.sinew"/>
  </mime-type>
</mime-info>
