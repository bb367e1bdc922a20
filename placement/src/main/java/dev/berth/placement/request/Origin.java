package dev.berth.placement.request;

/**
 * Where a requirement came from.
 *
 * @param text the words that asked for it, such as "-c8"; empty if nobody wrote any, and then
 *     whoever prints it must spell the requirement out
 */
public record Origin(Source source, String text) {
    /** Who asked. */
    public enum Source {
        USER,
        /** A default of the site or of a partition. */
        SITE,
        /** The placer, in a suggestion. */
        SUGGESTION
    }

    public static final Origin SUGGESTED = new Origin(Source.SUGGESTION, "");

    public static Origin user(String text) {
        return new Origin(Source.USER, text);
    }

    public static Origin site(String text) {
        return new Origin(Source.SITE, text);
    }
}
