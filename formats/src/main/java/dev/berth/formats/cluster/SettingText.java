package dev.berth.formats.cluster;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Node;
import dev.berth.scheduler.Setting;

/** Turns a setting as people write it into the plain form that the cluster carries, and back. */
final class SettingText {
    private SettingText() {}

    static String read(Setting<?> setting, Node node) {
        return switch (setting.kind()) {
            case NUMBER -> Integer.toString(node.integer(0, Integer.MAX_VALUE));
            case PATH -> node.read(SettingText::path);
        };
    }

    static String write(Setting<?> setting, String plain) {
        return switch (setting.kind()) {
            case NUMBER, PATH -> plain;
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
