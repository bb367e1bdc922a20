package dev.berth.formats.condor.config;

import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** HTCondor's files. They are read together, since each completes the others. */
public enum CondorImporter implements Importer {
    SLOTS(
            "condor_status -long or -json",
            "^\\h*+(?:%1$s|AddressV1|AvailableGPUs)\\h*+=|\"(?:%1$s|AddressV1)\"\\s*+:"
                    .formatted("Total(?:Slot)?+(?:Cpus|GPUs|Memory)|SlotType|PartitionableSlot")),
    DISCOVERY(
            "condor_gpu_discovery",
            "^\\h*+(?:DetectedGPUs\\h*+=|(?:Common|(?:GPU|MIG)_\\w++)=\\[|CUDA\\d*+Device\\w++=)"),
    CONFIGURATION(
            "condor_config",
            "^\\h*+(?:MEMORY\\h*+=|(?i:(?:STARTD\\.)?+(?:SLOT_TYPE_\\d|NUM_SLOTS|NUM_CPUS|CONDOR_HOST"
                + "|DAEMON_LIST|(?:OFFLINE_)?+MACHINE_RESOURCE_)\\w*+\\h*+@?="
                + "|use\\h++(?:feature|role|policy)\\h*+:))");

    private final String format;
    private final Pattern mark;

    CondorImporter(String format, String mark) {
        this.format = format;
        this.mark = Pattern.compile(mark, Pattern.MULTILINE);
    }

    static Optional<CondorImporter> of(String text) {
        return Arrays.stream(values()).filter(importer -> importer.recognises(text)).findFirst();
    }

    @Override
    public String format() {
        return format;
    }

    @Override
    public boolean recognises(String text) {
        return mark.matcher(text).find();
    }

    @Override
    public void read(Source source, Survey survey) {
        Source first =
                survey.given().stream()
                        .filter(given -> of(given.text()).isPresent())
                        .findFirst()
                        .orElse(source);
        if (survey.claim(first)) {
            CondorPool.read(survey.given()).sketch(survey);
        }
    }
}
