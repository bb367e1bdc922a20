package dev.berth.formats.text;

import java.util.regex.Pattern;

/**
 * The plain forms of mail addresses: no display names, quotes, comments or routes, so nothing in
 * one means anything to a mail server.
 */
public final class MailAddresses {
    private static final int MAX_LENGTH = 254;
    private static final String DOMAIN_FORM =
            "[A-Za-z0-9][A-Za-z0-9-]*(\\.[A-Za-z0-9][A-Za-z0-9-]*)*";
    private static final Pattern DOMAIN = Pattern.compile(DOMAIN_FORM);
    private static final Pattern ADDRESS =
            Pattern.compile("[\\w][\\w+='-]*(\\.[\\w+='-]+)*@" + DOMAIN_FORM);

    private MailAddresses() {}

    public static boolean isAddress(String text) {
        return text.length() <= MAX_LENGTH && ADDRESS.matcher(text).matches();
    }

    public static boolean isDomain(String text) {
        return text.length() <= MAX_LENGTH && DOMAIN.matcher(text).matches();
    }
}
