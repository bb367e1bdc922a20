<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="3.0">
  <object type="Machine" os_index="0" cpuset="0x000000ff" complete_cpuset="0x000000ff">
    <object type="Package" os_index="0" cpuset="0x00000033">
      <object type="NUMANode" os_index="0" cpuset="0x00000033" local_memory="17179869184"/>
      <object type="Core" cpuset="0x11"><object type="PU" os_index="0"/><object type="PU" os_index="4"/></object>
      <object type="Core" cpuset="0x22"><object type="PU" os_index="1"/><object type="PU" os_index="5"/></object>
      <object type="Bridge" bridge_type="0-1">
        <object type="Bridge" bridge_type="1-1">
          <object type="PCIDev" pci_busid="0000:02:00.0" pci_type="0200 [8086:1521] [8086:0000] 01"><info name="PCIDevice" value="I350 Gigabit"/></object>
          <object type="PCIDev" pci_busid="0000:03:00.0" pci_type="0300 [1a03:2000] [1a03:0000] 01"/>
          <object type="PCIDev" pci_busid="0000:03:01.0" pci_type="0300 [1002:515e] [1002:0000] 01"/>
        </object>
        <object type="Bridge" bridge_type="1-1">
          <object type="Bridge" bridge_type="1-1">
            <object type="Bridge" bridge_type="1-1">
              <object type="Bridge" bridge_type="1-1">
                <object type="Bridge" bridge_type="1-1">
                  <object type="PCIDev" pci_busid="0000:11:00.0" pci_type="0302 [10de:20b0] [10de:0000] a1">
                    <object type="OSDev" gp_index="100" name="nvml0"><info name="GPUModel" value="NVIDIA A100-SXM4-40GB"/><info name="NVIDIAUUID" value="GPU-000"/></object>
                    <object type="OSDev" name="cuda3"><info name="CUDAGlobalMemorySize" value="41943040KiB"/></object>
                  </object>
                </object>
                <object type="Bridge" bridge_type="1-1">
                  <object type="PCIDev" pci_busid="0000:14:00.0" pci_type="0207 [15b3:101b] [15b3:0000] 00">
                    <object type="OSDev" name="ib0"/>
                    <object type="OSDev" name="mlx5_0"><info name="NodeGUID" value="1"/></object>
                  </object>
                </object>
              </object>
            </object>
            <object type="Bridge" bridge_type="1-1">
              <object type="Bridge" bridge_type="1-1">
                <object type="Bridge" bridge_type="1-1">
                  <object type="PCIDev" pci_busid="0000:18:00.0" pci_type="0302 [10de:20b0] [10de:0000] a1">
                    <object type="OSDev" gp_index="101" name="nvml1"><info name="GPUModel" value="NVIDIA A100-SXM4-40GB"/><info name="NVIDIAUUID" value="GPU-111"/></object>
                    <object type="OSDev" name="cuda2"><info name="CUDAGlobalMemorySize" value="41943040KiB"/></object>
                  </object>
                </object>
              </object>
            </object>
          </object>
        </object>
      </object>
    </object>
    <object type="Package" os_index="8" cpuset="0x000000cc">
      <object type="NUMANode" os_index="1" cpuset="0x000000cc" local_memory="8589934592"/>
      <object type="Core" cpuset="0x44"><object type="PU" os_index="2"/><object type="PU" os_index="6"/></object>
      <object type="Core" cpuset="0x88"><object type="PU" os_index="3"/><object type="PU" os_index="7"/></object>
      <object type="Bridge" bridge_type="0-1">
        <object type="Bridge" bridge_type="1-1">
          <object type="PCIDev" pci_busid="0000:81:00.0" pci_type="0302 [10de:20b0] [10de:0000] a1">
            <object type="OSDev" gp_index="102" name="nvml2"><info name="GPUModel" value="NVIDIA A100-SXM4-40GB"/><info name="NVIDIAUUID" value="GPU-222"/></object>
            <object type="OSDev" name="cuda1"><info name="CUDAGlobalMemorySize" value="41943040KiB"/></object>
          </object>
        </object>
        <object type="Bridge" bridge_type="1-1">
          <object type="PCIDev" pci_busid="0000:82:00.0" pci_type="0302 [10de:20b0] [10de:0000] a1">
            <object type="OSDev" gp_index="103" name="nvml3"><info name="GPUModel" value="NVIDIA A100-SXM4-40GB"/><info name="NVIDIAUUID" value="GPU-333"/></object>
            <object type="OSDev" name="cuda0"><info name="CUDAGlobalMemorySize" value="41943040KiB"/></object>
          </object>
        </object>
      </object>
    </object>
  </object>
  <distances2hetero nbobjs="3" kind="25" name="NVLinkBandwidth">
    <indexes length="30">OSDev:100 OSDev:101 OSDev:102 </indexes>
    <u64values length="40">0 0 100000 0 0 0 100000 0 0 </u64values>
  </distances2hetero>
  <info name="HostName" value="oak"/>
</topology>
