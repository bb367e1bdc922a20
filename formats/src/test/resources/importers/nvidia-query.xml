<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
<nvidia_smi_log>
  <attached_gpus>3</attached_gpus>
  <gpu id="00000000:1A:00.0">
    <product_name>NVIDIA L40S</product_name>
    <uuid>GPU-aaaaaaaa-0000-0000-0000-000000000000</uuid>
    <minor_number>1</minor_number>
    <fb_memory_usage><total>46068 MiB</total></fb_memory_usage>
  </gpu>
  <gpu id="00000000:1B:00.0">
    <product_name>NVIDIA L40S</product_name>
    <uuid>GPU-bbbbbbbb-0000-0000-0000-000000000000</uuid>
    <minor_number>0</minor_number>
    <fb_memory_usage><total>46068 MiB</total></fb_memory_usage>
  </gpu>
  <gpu id="00000000:B1:00.0">
    <product_name>NVIDIA A100-SXM4-40GB</product_name>
    <uuid>GPU-cccccccc-0000-0000-0000-000000000000</uuid>
    <minor_number>2</minor_number>
    <mig_mode><current_mig>Enabled</current_mig></mig_mode>
    <mig_devices>
      <mig_device>
        <device_attributes><shared><multiprocessor_count>42</multiprocessor_count></shared></device_attributes>
        <fb_memory_usage><total>19968 MiB</total></fb_memory_usage>
      </mig_device>
      <mig_device>
        <device_attributes><shared><multiprocessor_count>14</multiprocessor_count></shared></device_attributes>
        <fb_memory_usage><total>4864 MiB</total></fb_memory_usage>
      </mig_device>
    </mig_devices>
  </gpu>
</nvidia_smi_log>
