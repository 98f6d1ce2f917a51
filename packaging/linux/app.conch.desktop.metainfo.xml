<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.conch.desktop</id>
  <name>Conch</name>
  <summary>One memory for all your AI assistants</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>Conch keeps what your AI assistants remember in an encrypted store on your own computer, so that what you tell one, the others know too.</p>
    <p>An ordinary memory is saved at once. One that looks planted by a web page or an email waits for your OK.</p>
  </description>
  <launchable type="desktop-id">conch-desktop.desktop</launchable>
  <provides>
    <binary>conch-desktop</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
