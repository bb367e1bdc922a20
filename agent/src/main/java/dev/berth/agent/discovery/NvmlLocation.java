package dev.berth.agent.discovery;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looks for NVML in files alone, so that a machine without it does not set up foreign calls. */
final class NvmlLocation {
    static final String VARIABLE = "BERTH_NVML_LIBRARY";
    static final String NAME = "libnvidia-ml.so.1";

    /** Where NixOS, WSL and container runtimes put it, often unknown to the loader. */
    private static final List<String> OTHER_FOLDERS =
            List.of("/run/opengl-driver/lib", "/usr/lib/wsl/lib", "/usr/local/nvidia/lib64");

    private static final List<String> LOADER_FOLDERS =
            List.of(
                    "/usr/lib/x86_64-linux-gnu",
                    "/usr/lib/aarch64-linux-gnu",
                    "/usr/lib64",
                    "/usr/lib");

    private NvmlLocation() {}

    /** The path or name to load. */
    static Optional<String> find(SystemFiles files, Map<String, String> environment) {
        String chosen = environment.getOrDefault(VARIABLE, "");
        if (!chosen.isEmpty()) {
            return Optional.of(chosen);
        }
        List<String> searched = new ArrayList<>(LOADER_FOLDERS);
        searched.addAll(List.of(environment.getOrDefault("LD_LIBRARY_PATH", "").split(":", -1)));
        if (firstIn(files, searched).isPresent()
                || files.text("/etc/ld.so.cache").orElse("").contains(NAME)) {
            // The loader chooses, as it will for jobs; it also passes over 32-bit copies.
            return Optional.of(NAME);
        }
        return firstIn(files, OTHER_FOLDERS);
    }

    private static Optional<String> firstIn(SystemFiles files, List<String> folders) {
        for (String folder : folders) {
            if (files.exists(folder + "/" + NAME)) {
                return Optional.of(folder + "/" + NAME);
            }
        }
        return Optional.empty();
    }
}
