package dev.berth.formats.inventory;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Names for common data-centre devices, since many files give only a PCI id or a board's code. */
public final class PciModels {
    private static final Map<String, String> MAKERS =
            Map.of(
                    "10de",
                    "NVIDIA",
                    "1002",
                    "AMD",
                    "15b3",
                    "Mellanox",
                    "8086",
                    "Intel",
                    "14e4",
                    "Broadcom",
                    "17db",
                    "HPE");

    private static final Map<String, String> NAMES = new HashMap<>();

    static {
        family("17db", "", "0501=Slingshot");
        family(
                "10de",
                "",
                "102d=K80 15f7=P100 15f8=P100 15f9=P100 1b38=P40 1db1=V100 1db4=V100 1db5=V100"
                        + " 1db6=V100 1db8=V100 1eb8=T4 20b0=A100 20b2=A100 20b5=A100 20f1=A100"
                        + " 20b7=A30 2235=A40 2236=A10 26b5=L40 26b9=L40S 27b8=L4 2330=H100"
                        + " 2331=H100 2335=H200 2342=GH200 2901=B200");
        family(
                "1002",
                "Instinct ",
                "66a1=MI50/MI60 738c=MI100 7408=MI250X 740c=MI250X/MI250 740f=MI210 74a0=MI300A"
                        + " 74a1=MI300X 74b5=MI300X 74a5=MI325X 74b9=MI325X 75a0=MI350X"
                        + " 75a3=MI355X");
        family(
                "15b3",
                "",
                "1003=ConnectX-3 1013=ConnectX-4 1015=ConnectX-4 1017=ConnectX-5 1019=ConnectX-5"
                        + " 101b=ConnectX-6 101d=ConnectX-6 101f=ConnectX-6 1021=ConnectX-7"
                        + " 1023=ConnectX-8");
    }

    private PciModels() {}

    private static void family(String vendor, String prefix, String entries) {
        for (String entry : entries.split(" ", -1)) {
            NAMES.put(vendor + ":" + entry.substring(0, 4), prefix + entry.substring(5));
        }
    }

    /**
     * The reported name, unless it is missing or leaves out the model that the id is known for.
     *
     * @param id as in 10de:1db1; empty if not known
     */
    public static String name(String id, String reported) {
        if (id.isEmpty()) {
            return reported;
        }
        String maker = MAKERS.getOrDefault(id.substring(0, 4), "PCI");
        String known = NAMES.get(id);
        if (known == null) {
            return reported.isEmpty() ? maker + " " + id : reported;
        }
        String said = reported.toLowerCase(Locale.ROOT);
        String models = known.substring(known.indexOf(' ') + 1).toLowerCase(Locale.ROOT);
        return Arrays.stream(models.split("/")).anyMatch(said::contains)
                ? reported
                : maker + " " + known;
    }
}
