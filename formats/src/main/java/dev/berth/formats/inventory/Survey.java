package dev.berth.formats.inventory;

import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the imported files say, before it is merged. */
public final class Survey {
    /** By name. A later file's replaces an earlier one's. */
    public final Map<String, Partition> partitions = new LinkedHashMap<>();

    public final Map<String, NetworkSwitch> switches = new LinkedHashMap<>();
    public Settings settings = Settings.NONE;

    private final List<Source> given;
    private final List<HostSketch> hosts = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> claimed = new HashSet<>();
    private final List<Runnable> deferred = new ArrayList<>();

    public Survey(List<Source> given) {
        this.given = List.copyOf(given);
    }

    /** Every file that the user gave, cleaned, in order. */
    public List<Source> given() {
        return given;
    }

    /**
     * Starts a sketch that all these hosts share. With no names it describes the cluster's only
     * host; a file that names none passes {@link Source#hosts}. A host may have many sketches.
     */
    public HostSketch host(List<String> names, Place place, Evidence evidence) {
        HostSketch sketch = new HostSketch(names, place, evidence);
        hosts.add(sketch);
        return sketch;
    }

    public List<HostSketch> hosts() {
        return Collections.unmodifiableList(hosts);
    }

    /** Tells the user of an assumption or of something left out, in a whole sentence, once. */
    public void note(String sentence) {
        notes.add(Texts.printable(sentence));
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** True the first time for each file, so that one both given and included is read once. */
    public boolean claim(Source source) {
        return claimed.add(source.hosts() + source.text());
    }

    /** Runs the step once every file has been read, for files that only make sense together. */
    public void afterAll(Runnable step) {
        deferred.add(step);
    }

    /** Runs what was put off. */
    public void finish() {
        while (!deferred.isEmpty()) {
            deferred.removeFirst().run();
        }
    }
}
