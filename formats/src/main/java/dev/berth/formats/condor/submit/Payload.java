package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.container.Apptainer;

import java.util.List;
import java.util.Optional;

/**
 * What a job runs, and where.
 *
 * @param folder its initial folder
 * @param program as the job's ad shows it
 * @param copiesProgram whether it is run from a copy in the scratch folder
 */
record Payload(
        String folder,
        String program,
        boolean copiesProgram,
        List<String> arguments,
        Optional<String> image,
        Optional<Staging> staging) {
    private static final int MAX_WORD_BYTES = 128 << 10;

    static Payload of(Commands commands, ClassAd custom, String current, FileChecks files) {
        String folder = current;
        Optional<Setting> initial = commands.get(Key.INITIALDIR);
        if (initial.isPresent()) {
            folder =
                    FileChecks.resolve(current, initial.get().value())
                            .replaceFirst("(?<=[^/])/+$", "");
            if (ClusterNumber.isIn(folder)) {
                throw initial.get()
                        .fault(
                                "the folder must exist at submission, when $(Cluster) is not yet"
                                        + " known");
            }
            files.requireFolder(folder, initial.get());
        }
        Optional<String> image = image(commands, custom, folder, files);
        Optional<Staging> staging = Staging.of(commands, folder, image.isPresent(), files);
        Setting executable =
                commands.get(Key.EXECUTABLE)
                        .orElseThrow(
                                () ->
                                        new BadInputException(
                                                        "No 'executable' parameter was provided")
                                                .at(commands.place()));
        // In a container, an absolute path is the image's own program unless the file says
        // otherwise.
        boolean transfers =
                commands.isTrue(
                        Key.TRANSFER_EXECUTABLE,
                        image.isEmpty() || !executable.value().startsWith("/"));
        String program = executable.value();
        if (transfers || (image.isEmpty() && staging.isEmpty())) {
            program = FileChecks.resolve(current, program);
        }
        if (transfers) {
            files.requireProgram(program, executable);
        }
        List<String> arguments = commands.read(Key.ARGUMENTS, Words::arguments).orElse(List.of());
        if (arguments.stream().anyMatch(word -> word.length() >= MAX_WORD_BYTES)) {
            throw commands.get(Key.ARGUMENTS)
                    .orElseThrow()
                    .fault("Linux limits one argument to 128 KiB; pass a file instead");
        }
        return new Payload(
                folder, program, transfers && staging.isPresent(), arguments, image, staging);
    }

    private static Optional<String> image(
            Commands commands, ClassAd custom, String folder, FileChecks files) {
        Optional<Setting> named =
                commands.get(Key.DOCKER_IMAGE)
                        .map(
                                setting ->
                                        setting.withValue(
                                                setting.value().contains("://")
                                                        ? setting.unquoted()
                                                        : "docker://" + setting.unquoted()))
                        .or(() -> commands.get(Key.CONTAINER_IMAGE))
                        .or(
                                () ->
                                        custom.value("SingularityImage")
                                                        instanceof Value.Text(String text)
                                                ? Optional.of(
                                                        new Setting(
                                                                "+SingularityImage",
                                                                text,
                                                                commands.place()))
                                                : Optional.empty());
        commands.get(Key.UNIVERSE)
                .ifPresent(universe -> checkUniverse(universe, named.isPresent()));
        return named.map(
                setting -> {
                    String image =
                            setting.read(
                                    _ ->
                                            Apptainer.image(
                                                    setting.unquoted()
                                                            .replaceFirst("^file://", "")));
                    if (image.matches("(?s)(osdf|pelican|stash)://.*")) {
                        throw setting.fault(
                                "Apptainer cannot fetch such a URL; put the image on the shared"
                                        + " file system");
                    }
                    String path = FileChecks.resolve(folder, setting.unquoted());
                    if (image.contains("://")) {
                        return files.obstacle(path).isEmpty() ? path : image;
                    }
                    // An absolute path may be there only on the hosts that run jobs.
                    if (!image.startsWith("/")) {
                        files.requireFile(path, setting);
                    }
                    return FileChecks.resolve(folder, image);
                });
    }

    private static void checkUniverse(Setting universe, boolean hasImage) {
        if (universe.value().matches("(?i)parallel|mpi|scheduler|local|grid|java|vm|standard")) {
            throw universe.fault(
                    "this universe is not supported; use vanilla, container or docker, or sbatch"
                            + " for a job on several hosts");
        }
        String name = universe.oneOf("vanilla", "container", "docker");
        if (!name.equals("vanilla") && !hasImage) {
            throw universe.fault("the job names no image; add " + name + "_image");
        }
    }

    String name() {
        return FileChecks.name(program);
    }
}
