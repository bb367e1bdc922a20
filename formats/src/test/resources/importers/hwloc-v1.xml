<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc.dtd">
<topology>
  <object type="Machine" os_index="0" cpuset="0x1,,0x1">
    <object type="NUMANode" os_index="0" cpuset="0x1" local_memory="1073741824">
      <object type="Socket" cpuset="0x1"><object type="PU" os_index="0"/></object>
      <object type="Bridge" bridge_type="0-1">
        <object type="PCIDev" pci_busid="0000:0c:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00">
          <object type="OSDev" name="rsmi2"><info name="AMDUUID" value="0cab"/><info name="XGMIPeers" value="rsmi0 rsmi1 rsmi2 "/></object>
        </object>
      </object>
    </object>
    <object type="NUMANode" os_index="8" cpuset="0x1,,0x0" local_memory="1073741824">
      <object type="Socket" cpuset="0x1,,0x0"><object type="PU" os_index="64"/></object>
      <object type="Bridge" bridge_type="0-1">
        <object type="PCIDev" pci_busid="0000:8c:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00">
          <object type="OSDev" name="rsmi0"><info name="AMDUUID" value="8cab"/><info name="XGMIPeers" value="rsmi0 rsmi1 rsmi2 "/></object>
          <object type="OSDev" name="rsmi1"><info name="AMDUUID" value="8cab"/><info name="XGMIPeers" value="rsmi0 rsmi1 rsmi2 "/></object>
        </object>
      </object>
    </object>
  </object>
</topology>
