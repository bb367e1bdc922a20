package dev.berth.portal.pages;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.lease.LeaseFlags;
import dev.berth.formats.lease.LeaseQuestions;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.portal.web.Visitor;
import dev.berth.scheduler.lease.LeaseSpec;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The search form's fields, turned into the words of {@code berth when}. */
record SlotForm(Visitor visitor) {
    static final List<String> FIELDS =
            List.of(
                    "gpu", "gpus", "nic", "nics", "cpus", "mem", "request", "time", "start",
                    "within");
    private static final String USUAL_LENGTH = "1h";
    private static final int MOST_DEVICES = 1024;
    private static final int MOST_CHARACTERS = 4000;

    boolean isAsked() {
        return FIELDS.stream().anyMatch(field -> !visitor.field(field).isEmpty());
    }

    LeaseSpec spec(String name, Instant now) {
        return LeaseQuestions.spec(name, LeaseQuestions.groups(words()), now, visitor.zone());
    }

    /** The fields join the first group of the flags that were typed. */
    List<String> words() {
        if (visitor.field("request").length() > MOST_CHARACTERS) {
            throw new BadInputException(
                    "the flags may have up to " + MOST_CHARACTERS + " characters");
        }
        List<String> typed = ShellWords.split(visitor.field("request"));
        List<Arguments> groups = LeaseQuestions.groups(typed);
        Arguments all = LeaseFlags.together(groups);
        for (Flag flag : List.of(LeaseFlags.WAIT, LeaseFlags.MAINTENANCE)) {
            if (all.has(flag)) {
                throw new BadInputException(
                        "take out "
                                + flag.dashed()
                                + (flag.equals(LeaseFlags.WAIT)
                                        ? "; the waiting list is offered if there is no slot"
                                        : "; `berth lease create` books maintenance"));
            }
        }
        List<String> words = new ArrayList<>();
        add(
                words,
                groups.getFirst(),
                RequestFlags.named("gres"),
                Stream.of("gpu", "nic")
                        .flatMap(kind -> devices(kind).stream())
                        .collect(Collectors.joining(",")));
        add(words, groups.getFirst(), RequestFlags.named("cpus-per-task"), visitor.field("cpus"));
        add(words, groups.getFirst(), RequestFlags.named("mem"), visitor.field("mem"));
        words.addAll(typed);
        add(
                words,
                all,
                LeaseFlags.TIME,
                visitor.field("time").isEmpty() && !all.has(LeaseFlags.TIME)
                        ? USUAL_LENGTH
                        : visitor.field("time"));
        add(words, all, LeaseFlags.START, visitor.field("start"));
        add(words, all, LeaseFlags.WITHIN, visitor.field("within"));
        return words;
    }

    private static void add(List<String> words, Arguments typed, Flag flag, String value) {
        if (value.isEmpty()) {
            return;
        }
        if (typed.has(flag)) {
            throw new BadInputException(
                    flag.dashed()
                            + " is among the flags, and a field says it too; clear one of them");
        }
        words.add(flag.dashed() + "=" + value);
    }

    /** A count without a model means any. A type matches a model whatever its punctuation. */
    private Optional<String> devices(String kind) {
        String model = visitor.field(kind);
        int count = visitor.number(kind + "s", model.isEmpty() ? 0 : 1, 0, MOST_DEVICES);
        return count == 0
                ? Optional.empty()
                : Optional.of(
                        kind
                                + ":"
                                + (model.isEmpty() || model.equals("any")
                                        ? ""
                                        : model.replaceAll("[^\\p{L}\\p{N}-]+", "_") + ":")
                                + count);
    }

    /** The address of the same search for other hardware. */
    String with(String hardware) {
        Arguments all = LeaseFlags.together(LeaseQuestions.groups(words()));
        StringBuilder request = new StringBuilder(hardware);
        for (Flag flag : List.of(LeaseFlags.ACCOUNT, LeaseFlags.USERS, LeaseFlags.MAIL_USER)) {
            all.values(flag)
                    .forEach(
                            value ->
                                    request.append(' ')
                                            .append(ShellWords.quote(flag.dashed() + "=" + value)));
        }
        StringBuilder address =
                new StringBuilder("/calendar?request=" + Visitor.encode(request.toString()));
        for (Flag flag : List.of(LeaseFlags.TIME, LeaseFlags.START, LeaseFlags.WITHIN)) {
            all.value(flag)
                    .ifPresent(
                            value ->
                                    address.append('&')
                                            .append(flag.name())
                                            .append('=')
                                            .append(Visitor.encode(value)));
        }
        return address.toString();
    }
}
