package dev.berth.formats.cluster;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Node;
import dev.berth.scheduler.Setting;

import java.time.Duration;

/** Turns a setting as people write it into the plain form that the cluster carries, and back. */
final class SettingText {
    private SettingText() {}

    static String read(Setting<?> setting, Node node) {
        return switch (setting.kind()) {
            case NUMBER -> Integer.toString(node.integer(0, Integer.MAX_VALUE));
            case PATH -> node.read(SettingText::path);
            case DURATION ->
                    Long.toString(
                            node.read(Durations::parseLimit).map(Duration::toSeconds).orElse(0L));
            case SWITCH -> Boolean.toString(node.bool());
        };
    }

    static String write(Setting<?> setting, String plain) {
        return switch (setting.kind()) {
            case NUMBER, PATH, SWITCH -> plain;
            case DURATION ->
                    plain.equals("0")
                            ? plain
                            : Durations.print(Duration.ofSeconds(Long.parseLong(plain)));
        };
    }

    private static String path(String text) {
        if (!text.startsWith("/")) {
            throw new BadInputException(
                    "give the whole path, as in /etc/berth/" + Texts.shorten(text));
        }
        return text;
    }
}
