package dev.berth.controller.store;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * An instance's state, in a SQLite file or on a PostgreSQL server. It connects again by itself
 * after the server was away. Thread-safe.
 */
public final class Database implements AutoCloseable {
    static final String LABEL = "berth";
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);

    private final Dialect dialect;
    private final Link link;
    private volatile Optional<String> trouble = Optional.empty();
    private Optional<Term> localTerm = Optional.empty();
    private volatile Optional<String> localLeader = Optional.empty();

    private Database(Dialect dialect) {
        this.dialect = dialect;
        link = new Link(dialect, Dialect.Purpose.COORDINATION, LABEL);
    }

    /**
     * Opens a file's path or a postgresql:// URL, creating or migrating the tables as needed.
     *
     * @throws dev.berth.formats.BadInputException if the URL is malformed
     * @throws StoreException if the database cannot be used
     */
    public static Database open(String location) {
        Dialect dialect = Dialect.of(location);
        try (Link migrating = new Link(dialect, Dialect.Purpose.BULK, LABEL)) {
            Migrations.apply(migrating, Migrations.LATEST);
        }
        return new Database(dialect);
    }

    /** Whether it is meant as a URL, of whatever kind, and not as a file's path. */
    public static boolean isUrl(String location) {
        return location.contains("://");
    }

    /** Whether several controllers may use it. */
    public boolean isShared() {
        return dialect.isShared();
    }

    /** Without any password. */
    public String describe() {
        return dialect.describe();
    }

    /** For use before one leads. Of the writes, only {@code putIfAbsent} is allowed. */
    public Registry registry() {
        return new SqlRegistry(link, Optional.empty());
    }

    /**
     * Begins a term, unless another controller leads or the server is away; it waits for neither.
     * On SQLite it always succeeds or throws, and fences off any earlier term.
     */
    public Optional<Term> tryLead(String address) {
        if (!isShared()) {
            return leadAlone(address);
        }
        return unlessAway(
                () -> {
                    if (LeaderRow.liveAddress(link).isPresent()) {
                        return Optional.empty();
                    }
                    // The last leader may have been a newer Berth.
                    var _ = link.read(handle -> Migrations.version(dialect, handle));
                    LeaderRow row = new LeaderRow(dialect);
                    OptionalLong epoch = row.take(address);
                    return epoch.isEmpty()
                            ? Optional.empty()
                            : Optional.of(new Term(dialect, epoch.getAsLong(), Optional.of(row)));
                });
    }

    private synchronized Optional<Term> leadAlone(String address) {
        localTerm.ifPresent(earlier -> earlier.lose(Writer.SUPERSEDED));
        long epoch =
                link.transact(
                        session ->
                                session.handle()
                                        .select(
                                                "UPDATE instance SET epoch = epoch + 1 RETURNING"
                                                        + " epoch")
                                        .mapTo(long.class)
                                        .one());
        localLeader = Optional.of(address);
        localTerm = Optional.of(new Term(dialect, epoch, Optional.empty()));
        return localTerm;
    }

    /** The live leader's address. Empty also while the server is away. */
    public Optional<String> leader() {
        return isShared() ? unlessAway(() -> LeaderRow.liveAddress(link)) : localLeader;
    }

    /** Why the last {@link #tryLead} or {@link #leader} got no answer, as a sentence for users. */
    public Optional<String> trouble() {
        return trouble;
    }

    private <T> Optional<T> unlessAway(Supplier<Optional<T>> question) {
        try {
            Optional<T> answer = question.get();
            trouble = Optional.empty();
            return answer;
        } catch (StoreException failure) {
            Optional<String> now = Optional.ofNullable(failure.getMessage());
            if (!now.equals(trouble)) {
                LOG.warn("{}", failure.getMessage());
            }
            trouble = now;
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        link.close();
    }
}
