package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hardware that a job's commands ask for. */
final class Needs {
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;
    private static final List<Key> GPU_TESTS =
            List.of(
                    Key.REQUIRE_GPUS,
                    Key.GPUS_MINIMUM_CAPABILITY,
                    Key.GPUS_MAXIMUM_CAPABILITY,
                    Key.GPUS_MINIMUM_MEMORY,
                    Key.GPUS_MINIMUM_RUNTIME);
    private static final Pattern RUNTIME = Pattern.compile("(\\d{1,3})(?:\\.(\\d{1,2}))?");

    private final Commands commands;
    private final ClassAd custom;
    private final ClassAd.Builder ad = ClassAd.builder();
    private final Map<Requirement, List<Setting>> lines = new LinkedHashMap<>();
    private final int cpus;
    private final int gpus;

    /** The expressions may refer to the job's own attributes. */
    Needs(Commands commands, ClassAd custom) {
        this.commands = commands;
        this.custom = custom;
        cpus = Math.max(1, count(Key.REQUEST_CPUS));
        gpus = count(Key.REQUEST_GPUS);
        ad.put("RequestCpus", cpus);
        if (cpus > 1) {
            add(new Requirement.Count(Quantity.CPUS_PER_TASK, cpus), List.of(Key.REQUEST_CPUS));
        }
        addSize(Key.REQUEST_MEMORY, "RequestMemory", MIB, Quantity.MEMORY_PER_HOST);
        addSize(Key.REQUEST_DISK, "RequestDisk", KIB, Quantity.DISK_PER_HOST);
        addGpus();
    }

    int cpus() {
        return cpus;
    }

    boolean hasGpus() {
        return gpus > 0;
    }

    /** RequestCpus and its kin. */
    ClassAd ad() {
        return ad.build();
    }

    /** Each requirement, with the lines that ask for it. */
    Map<Requirement, List<Setting>> lines() {
        return lines;
    }

    private Optional<Setting> given(Key key) {
        return commands.get(key).filter(setting -> !setting.value().equalsIgnoreCase("undefined"));
    }

    private int count(Key key) {
        return given(key)
                .map(
                        setting ->
                                setting.read(
                                        text ->
                                                Constants.whole(
                                                        text, custom, 0, Integer.MAX_VALUE)))
                .orElse(0);
    }

    private void add(Requirement requirement, List<Key> keys) {
        lines.put(requirement, keys.stream().flatMap(key -> given(key).stream()).toList());
    }

    private void addSize(Key key, String attribute, long unit, Quantity quantity) {
        ClassAd known = ClassAd.builder().putAll(custom).putAll(ad.build()).build();
        long size =
                given(key)
                        .map(setting -> setting.read(text -> Constants.size(text, known, unit)))
                        .orElse(0L);
        // To Berth a size of 0 would mean all that the host has.
        if (size > 0) {
            ad.put(attribute, size);
            add(new Requirement.Count(quantity, Math.ceilDiv(size, MIB / unit)), List.of(key));
        }
    }

    private void addGpus() {
        if (given(Key.REQUEST_GPUS).isEmpty()) {
            for (Key key : GPU_TESTS) {
                if (given(key).isPresent()) {
                    throw given(key).get().fault("the job asks for no GPU; add request_gpus = 1");
                }
            }
            return;
        }
        ad.put("RequestGPUs", gpus);
        if (gpus == 0) {
            return;
        }
        add(
                Requirement.Devices.gpus(Requirement.Devices.Scope.HOST, gpus),
                List.of(Key.REQUEST_GPUS));
        List<String> tests = new ArrayList<>();
        commands.read(Key.GPUS_MINIMUM_CAPABILITY, this::capability)
                .ifPresent(least -> tests.add("Capability >= " + least));
        commands.read(Key.GPUS_MAXIMUM_CAPABILITY, this::capability)
                .ifPresent(most -> tests.add("Capability <= " + most));
        commands.read(Key.GPUS_MINIMUM_MEMORY, text -> Constants.size(text, custom, MIB))
                .ifPresent(least -> tests.add("GlobalMemoryMb >= " + least));
        commands.read(Key.GPUS_MINIMUM_RUNTIME, Needs::runtime)
                .ifPresent(least -> tests.add("MaxSupportedVersion >= " + least));
        List<Expression> clauses = new ArrayList<>();
        given(Key.REQUIRE_GPUS)
                .ifPresent(
                        setting -> clauses.addAll(setting.read(Constants::expression).clauses()));
        tests.forEach(test -> clauses.add(Expression.parse(test)));
        if (!clauses.isEmpty()) {
            Expression filter = Expression.allOf(clauses);
            ad.put("RequireGPUs", filter);
            add(
                    new Requirement.DeviceFilter(
                            Device.GPU, CardPredicates.LANGUAGE, filter.print()),
                    GPU_TESTS);
        }
    }

    private double capability(String text) {
        return Constants.number(text, custom);
    }

    /** CUDA writes 11.2 as 11020. */
    private static int runtime(String text) {
        Matcher version = RUNTIME.matcher(text);
        if (version.matches()) {
            return 1000 * Integer.parseInt(version.group(1))
                    + 10 * Integer.parseInt(Objects.requireNonNullElse(version.group(2), "0"));
        }
        if (!text.matches("\\d{4,6}")) {
            throw new BadInputException("write a version of CUDA, such as 12.4");
        }
        return Integer.parseInt(text);
    }
}
