package dev.berth.formats.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** Runs one importer on a sample, and spells out what it wrote down. */
public final class Sketches {
    private Sketches() {}

    public static String sample(String name) {
        try (InputStream stream = Sketches.class.getResourceAsStream("/importers/" + name)) {
            return new String(
                    Objects.requireNonNull(stream, name).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException fault) {
            throw new UncheckedIOException(fault);
        }
    }

    public static Source source(String text) {
        return Source.of("f", text.getBytes(StandardCharsets.UTF_8));
    }

    public static Survey survey(Importer importer, String text) {
        Source source = source(text).cleaned();
        assertThat(importer.recognises(source.text())).isTrue();
        Survey survey = new Survey(List.of(source));
        importer.read(source, survey);
        survey.finish();
        return survey;
    }

    public static HostSketch host(Importer importer, String text) {
        return survey(importer, text).hosts().getFirst();
    }

    /** Each link as "0-2 NV4", by the devices' positions. */
    public static List<String> links(HostSketch host) {
        return host.links.stream()
                .map(
                        wire ->
                                "%d-%d %s"
                                        .formatted(
                                                host.devices.indexOf(wire.first()),
                                                host.devices.indexOf(wire.second()),
                                                wire.link()))
                .toList();
    }
}
