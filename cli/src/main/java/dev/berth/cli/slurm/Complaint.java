package dev.berth.cli.slurm;

import dev.berth.formats.text.Texts;

/** A failure in scontrol's own words, which it prints without its name. */
final class Complaint extends RuntimeException {
    Complaint(String message) {
        super(message);
    }

    static Complaint tooFew(String keyword) {
        return new Complaint("too few arguments for keyword:" + Texts.shorten(keyword));
    }

    static Complaint invalidInput(String word) {
        return new Complaint("Invalid input: " + Texts.shorten(word) + "\nRequest aborted");
    }

    static Complaint unsupported(String word, String supported) {
        return new Complaint(
                "Update of this parameter is not supported: "
                        + Texts.shorten(word)
                        + "\nRequest aborted\nBerth can change "
                        + supported
                        + ".");
    }
}
