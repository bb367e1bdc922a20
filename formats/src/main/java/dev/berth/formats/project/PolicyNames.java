package dev.berth.formats.project;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Names;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.policy.Permissions;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of projects, members and permissions, checked as they are typed. */
public final class PolicyNames {
    private static final int MAX_LENGTH = 128;
    private static final Pattern USER = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@$+\\\\-]*");

    /** Every permission that names no model. */
    public static final List<String> PERMISSIONS =
            Stream.concat(
                            Permissions.COMPONENTS.stream(),
                            Stream.of(
                                    Permissions.MULTISITE, Permissions.LIFETIME, Permissions.SIZE))
                    .toList();

    private PolicyNames() {}

    /** Of a project or a quality of service. */
    public static String name(String text) {
        return Names.checked(limited(text));
    }

    public static String user(String text) {
        if (!USER.matcher(limited(text)).matches()) {
            throw new BadInputException(Texts.quote(text) + " cannot be a user's name");
        }
        return text;
    }

    /** In its usual case, with any model as it was typed. */
    public static String permission(String text) {
        int cut = limited(text).indexOf('_');
        String kind = cut < 0 ? text : text.substring(0, cut);
        String model = text.substring(kind.length());
        if (Permissions.isKnown(text)) {
            return Spelling.oneOf(kind, PERMISSIONS, "permission") + model;
        }
        String advice =
                PERMISSIONS.stream()
                        .filter(
                                known ->
                                        known.substring(known.indexOf('.') + 1)
                                                .equalsIgnoreCase(kind))
                        .findFirst()
                        .or(() -> Spelling.nearest(kind, PERMISSIONS))
                        .map(meant -> Permissions.isKnown(meant + model) ? meant + model : meant)
                        .map(meant -> "did you mean " + Texts.shorten(meant) + "?")
                        .orElse("use one of: " + String.join(", ", PERMISSIONS));
        throw new BadInputException("unknown permission " + Texts.quote(text) + "; " + advice);
    }

    /** The entries of a list with commas. */
    public static List<String> list(String text, UnaryOperator<String> check) {
        return Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .map(check)
                .toList();
    }

    private static String limited(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new BadInputException(
                    Texts.quote(text) + " is too long; the limit is " + MAX_LENGTH + " characters");
        }
        return text;
    }
}
