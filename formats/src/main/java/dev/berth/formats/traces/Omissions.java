package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.Words;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Counts the rows that a reader left out or changed, so that none goes unmentioned. */
final class Omissions {
    private static final int MAX_REASONS = 20;
    private static final String OTHER = "other reasons";

    private record Count(int rows, int firstLine, String example) {}

    private final Map<String, Count> left = new LinkedHashMap<>();
    private final Map<String, Count> changed = new LinkedHashMap<>();
    private final List<String> remarks = new ArrayList<>();
    private final List<Arrival> arrivals = new ArrayList<>();
    private final String name;

    Omissions(String name) {
        this.name = name;
    }

    /** Keeps the row's job, unless its reader gives none or finds a fault. */
    void read(int line, Supplier<Optional<Arrival>> row) {
        try {
            row.get().ifPresent(arrivals::add);
        } catch (BadInputException fault) {
            String message = String.valueOf(fault.getMessage());
            count(left, "could not be read", line, message.replace('\n', ' '));
        }
        if (arrivals.size() > Traces.MAX_JOBS) {
            throw new BadInputException(
                    name + ": more than " + Traces.MAX_JOBS + " jobs; give a shorter period");
        }
    }

    /** Returns no job, for a row's reader to return in turn. */
    Optional<Arrival> leaveOut(int line, String reason) {
        count(left, reason, line, "");
        return Optional.empty();
    }

    void change(int line, String how) {
        count(changed, how, line, "");
    }

    void remark(String text) {
        remarks.add(text);
    }

    private static void count(Map<String, Count> counts, String reason, int line, String example) {
        counts.merge(
                counts.size() < MAX_REASONS || counts.containsKey(reason) ? reason : OTHER,
                new Count(1, line, example),
                (first, _) -> new Count(first.rows() + 1, first.firstLine(), first.example()));
    }

    /** Refuses a file with no job in it. */
    Workload workload() {
        List<String> notes = new ArrayList<>(remarks);
        left.forEach((reason, count) -> notes.add(note(count, " left out: " + reason)));
        changed.forEach((how, count) -> notes.add(note(count, ": " + how)));
        if (arrivals.isEmpty()) {
            notes.addFirst(name + " has no job to replay");
            throw new BadInputException(String.join("\n", notes));
        }
        return new Workload(name, arrivals, notes);
    }

    private static String note(Count count, String what) {
        return Words.count(count.rows(), "row")
                + what
                + (count.rows() == 1 ? " (line " : " (first at line ")
                + count.firstLine()
                + (count.example().isEmpty() ? "" : ": " + count.example())
                + ")";
    }
}
