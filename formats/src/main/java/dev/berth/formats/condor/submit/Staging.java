package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that are copied into a job's scratch folder, in which it then runs, and back out.
 *
 * @param outputs empty if every new or changed file comes back
 * @param remaps where outputs go, by their names in the scratch folder
 * @param onlyOnSuccess whether the outputs of a job that fails are dropped
 */
record Staging(
        List<Copy> inputs,
        Optional<List<Copy>> outputs,
        Map<String, String> remaps,
        boolean onlyOnSuccess) {
    private static final Pattern URL = Pattern.compile("[A-Za-z][\\w+.-]{0,30}://");
    private static final List<Key> LISTS =
            List.of(
                    Key.TRANSFER_INPUT_FILES,
                    Key.TRANSFER_OUTPUT_FILES,
                    Key.TRANSFER_OUTPUT_REMAPS);

    /**
     * A source that ends in a slash stands for what is in that folder, and its target is a folder.
     * One end is relative to the scratch folder; the other is absolute.
     */
    record Copy(String source, String target) {}

    /** Empty if the job runs in its initial folder. */
    static Optional<Staging> of(
            Commands commands, String folder, boolean inContainer, FileChecks files) {
        Optional<Setting> listed =
                LISTS.stream().flatMap(key -> commands.get(key).stream()).findFirst();
        Optional<Setting> when = commands.get(Key.WHEN_TO_TRANSFER_OUTPUT);
        boolean onlyOnSuccess =
                when.filter(
                                setting ->
                                        setting.oneOf("ON_EXIT", "ON_EXIT_OR_EVICT", "ON_SUCCESS")
                                                .equals("ON_SUCCESS"))
                        .isPresent();
        String should =
                commands.get(Key.SHOULD_TRANSFER_FILES)
                        .map(setting -> setting.oneOf("YES", "NO", "IF_NEEDED", "TRUE", "FALSE"))
                        .orElse(when.isPresent() ? "YES" : "IF_NEEDED");
        if (should.equals("NO") || should.equals("FALSE")) {
            if (listed.isPresent()) {
                throw listed.get()
                        .fault("should_transfer_files is NO; set it to YES, or remove this line");
            }
            return Optional.empty();
        }
        if (should.equals("IF_NEEDED") && listed.isEmpty() && !inContainer) {
            return Optional.empty();
        }
        boolean keepsPaths = commands.isTrue(Key.PRESERVE_RELATIVE_PATHS, false);
        Map<String, String> remaps =
                commands.read(Key.TRANSFER_OUTPUT_REMAPS, text -> remaps(text, folder))
                        .orElse(Map.of());
        return Optional.of(
                new Staging(
                        commands.get(Key.TRANSFER_INPUT_FILES)
                                .map(setting -> inputs(setting, folder, keepsPaths, files))
                                .orElse(List.of()),
                        commands.get(Key.TRANSFER_OUTPUT_FILES)
                                .map(setting -> outputs(setting, folder, keepsPaths, remaps)),
                        remaps,
                        onlyOnSuccess));
    }

    private static List<Copy> inputs(
            Setting setting, String folder, boolean keepsPaths, FileChecks files) {
        List<Copy> copies = new ArrayList<>();
        for (String entry : setting.list()) {
            String path = setting.read(_ -> local(entry));
            String source = FileChecks.resolve(folder + "/", path.equals(".") ? "./" : path);
            files.requireFile(source, setting);
            copies.add(new Copy(source, landing(path, keepsPaths)));
        }
        return copies;
    }

    private static List<Copy> outputs(
            Setting setting, String folder, boolean keepsPaths, Map<String, String> remaps) {
        List<Copy> copies = new ArrayList<>();
        for (String entry : setting.list()) {
            String name = landing(entry, keepsPaths);
            copies.add(
                    new Copy(
                            entry.equals(".") ? "./" : entry,
                            remaps.getOrDefault(
                                    name,
                                    remaps.getOrDefault(entry, FileChecks.resolve(folder, name)))));
        }
        return copies;
    }

    /** Where a path arrives, relative to the folder that it is sent to. */
    private static String landing(String path, boolean keepsPaths) {
        if (keepsPaths && !path.startsWith("/") && !("/" + path + "/").contains("/../")) {
            return path;
        }
        return path.endsWith("/") ? "." : FileChecks.name(path);
    }

    private static String local(String entry) {
        if (entry.startsWith("file:///")) {
            return entry.substring("file://".length());
        }
        if (URL.matcher(entry).lookingAt()) {
            throw new BadInputException(
                    "URLs such as "
                            + Texts.quote(entry)
                            + " are not supported; use a path on the shared file system, or"
                            + " transfer it inside the job");
        }
        return entry;
    }

    private static Map<String, String> remaps(String text, String folder) {
        Map<String, String> remaps = new LinkedHashMap<>();
        for (String entry : Setting.unquoted(text).split("(?<!\\\\);", -1)) {
            List<String> sides =
                    Stream.of(entry.split("(?<!\\\\)=", 2))
                            .map(side -> side.strip().replaceAll("\\\\([;=])", "$1"))
                            .toList();
            if (sides.size() == 2 && !sides.contains("")) {
                String target = FileChecks.resolve(folder, local(sides.getLast()));
                remaps.put(
                        sides.getFirst(),
                        target.endsWith("/") ? target + FileChecks.name(sides.getFirst()) : target);
            } else if (!entry.isBlank()) {
                throw new BadInputException(
                        Texts.quote(entry.strip())
                                + " is not NAME = PATH; write \"a.out = results/a.out; b.out ="
                                + " ...\"");
            }
        }
        return remaps;
    }
}
