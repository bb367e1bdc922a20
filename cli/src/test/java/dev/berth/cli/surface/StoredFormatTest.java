package dev.berth.cli.surface;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What one version saves, or sends during an upgrade, the next must read. So a field keeps its
 * number and type, an enum's value its number, and a released migration its text.
 */
final class StoredFormatTest {
    private static final Path LISTS = Path.of("src/test/resources/saved");

    @Test
    void fieldsAndValuesKeepTheirNumbers() throws IOException, ReflectiveOperationException {
        Set<FileDescriptor> files = new HashSet<>();
        for (String message : Sources.find("protocol/.*\\.proto", "(?s)\nmessage (\\w+).*")) {
            files.add(
                    ((Descriptor)
                                    Tables.type("protocol.wire." + message)
                                            .getMethod("getDescriptor")
                                            .invoke(null))
                            .getFile());
        }
        List<String> lines = new ArrayList<>();
        for (FileDescriptor file : files) {
            file.getMessageTypes().forEach(message -> describe(message, lines));
            file.getEnumTypes().forEach(values -> describe(values, lines));
            file.getServices()
                    .forEach(
                            service ->
                                    service.getMethods()
                                            .forEach(
                                                    call ->
                                                            lines.add(
                                                                    call.getFullName()
                                                                            + "("
                                                                            + call.getInputType()
                                                                                    .getName()
                                                                            + ") "
                                                                            + call.getOutputType()
                                                                                    .getName())));
        }
        new Listing(LISTS.resolve("messages.txt")).check(lines);
    }

    @Test
    void releasedMigrationsKeepTheirText() throws IOException {
        List<String> lines = new ArrayList<>();
        Sources.MAIN.forEach(
                (path, text) -> {
                    if (path.endsWith(".sql")) {
                        lines.add(
                                Path.of(path).getFileName()
                                        + " "
                                        + Hashing.sha256().hashString(text, UTF_8));
                    }
                });
        new Listing(LISTS.resolve("migrations.txt")).check(lines);
    }

    private static void describe(Descriptor message, List<String> lines) {
        for (FieldDescriptor field : message.getFields()) {
            String type =
                    field.getType() == FieldDescriptor.Type.MESSAGE
                            ? field.getMessageType().getName()
                            : field.getType() == FieldDescriptor.Type.ENUM
                                    ? field.getEnumType().getName()
                                    : field.getType().name().toLowerCase(Locale.ROOT);
            lines.add(
                    field.getFullName()
                            + " = "
                            + field.getNumber()
                            + " "
                            + (field.isRepeated()
                                    ? "repeated "
                                    : field.hasPresence() ? "optional " : "")
                            + type);
        }
        message.getNestedTypes().forEach(inner -> describe(inner, lines));
        message.getEnumTypes().forEach(values -> describe(values, lines));
    }

    private static void describe(EnumDescriptor values, List<String> lines) {
        values.getValues()
                .forEach(value -> lines.add(value.getFullName() + " = " + value.getNumber()));
    }
}
