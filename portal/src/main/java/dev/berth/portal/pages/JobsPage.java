package dev.berth.portal.pages;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Spelling;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.JobShelf.Stage;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The queue, and what runs and has ended. */
public record JobsPage(List<JobTable> tables, boolean mine, String state, String name) {
    private static final int MAX_NAME = 200;

    static JobsPage of(Visitor visitor) {
        boolean mine = !visitor.field("mine").isEmpty();
        String name = visitor.field("name");
        if (name.length() > MAX_NAME) {
            throw new BadInputException("search for at most " + MAX_NAME + " characters of a name");
        }
        JobTables tables = new JobTables(visitor, mine ? visitor.user().name() : "", name, 0);
        if (visitor.field("state").isEmpty()) {
            return new JobsPage(tables.all(), mine, "", name);
        }
        String state =
                Spelling.oneOf(
                        visitor.field("state"),
                        Stream.of(Stage.values()).map(JobTables::name).toList(),
                        "state");
        return new JobsPage(
                List.of(tables.of(Stage.valueOf(state.toUpperCase(Locale.ROOT)), JobTables.ROWS)),
                mine,
                state,
                name);
    }
}
