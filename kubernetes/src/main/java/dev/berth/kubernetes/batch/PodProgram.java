package dev.berth.kubernetes.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;

import dev.berth.formats.container.Apptainer;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Program;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a job's container runs. Whatever it cannot run is an IllegalArgumentException. */
final class PodProgram {
    static final String FOLDER = "/run/berth";
    static final String FILE = "script";
    static final String SCRIPT = FOLDER + "/" + FILE;

    private static final String REGISTRY = "docker://";

    private PodProgram() {}

    static String image(Program program) {
        String given = program.setup().image();
        String image = given.isEmpty() ? "" : Apptainer.image(given);
        if (!image.startsWith(REGISTRY)
                || !image.substring(REGISTRY.length()).matches("\\p{Graph}+")) {
            throw new IllegalArgumentException(
                    "Kubernetes runs only images from a registry"
                            + (given.isEmpty() ? "" : ", and " + Texts.quote(given) + " is not one")
                            + "; name one as in --container-image=ubuntu:24.04");
        }
        return image.substring(REGISTRY.length()).replace('#', '/');
    }

    static List<String> command(Program program) {
        if (!Set.of("", "/dev/null").contains(program.streams().input())) {
            throw new IllegalArgumentException(
                    "a pod cannot be given a file as its input; leave out --input, and redirect it"
                            + " in the script");
        }
        List<String> words = new ArrayList<>(program.arguments());
        if (program.isBatch()) {
            words.set(0, SCRIPT);
        }
        for (String word : words) {
            if (!isText(word)) {
                throw new IllegalArgumentException(
                        "a pod's arguments must be UTF-8, and " + Texts.quote(word) + " is not");
            }
        }
        return words.stream().map(PodProgram::literal).toList();
    }

    /** Unlike a shell, a container runtime does not fall back on sh. */
    static ByteString executable(ByteString script) {
        return script.startsWith(ByteString.copyFromUtf8("#!"))
                        || script.startsWith(ByteString.copyFromUtf8("\177ELF"))
                ? script
                : ByteString.copyFromUtf8("#!/bin/sh\n").concat(script);
    }

    /** The kubelet expands $(NAME) in commands and variables, and reads $$ as $. */
    static String literal(String text) {
        return text.replace("$", "$$");
    }

    static boolean isText(String text) {
        return UTF_8.newEncoder().canEncode(text);
    }
}
