package dev.berth.controller.store;

import org.jdbi.v3.core.Handle;

import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A term's way to change the database. On a shared one, each transaction first checks the fencing
 * number. A file needs no check, since the state folder's lock gives it to one process.
 */
final class Writer {
    static final String SUPERSEDED = "another controller has taken over";

    /** A takeover changes this row, so it comes wholly before a transaction or wholly after. */
    private static final String FENCE = "SELECT 1 FROM instance WHERE epoch = ? FOR SHARE";

    private final Link link;
    private final long epoch;
    private final Consumer<String> endTerm;

    Writer(Link link, long epoch, Consumer<String> endTerm) {
        this.link = link;
        this.epoch = epoch;
        this.endTerm = endTerm;
    }

    long epoch() {
        return epoch;
    }

    Link link() {
        return link;
    }

    <T> T transact(Link.Work<T> work) {
        try {
            return link.transact(
                    session -> {
                        if (link.dialect().isShared()
                                && !session.statements().finds(FENCE, epoch)) {
                            endTerm.accept(SUPERSEDED);
                            throw new StoreException(SUPERSEDED);
                        }
                        return work.on(session);
                    });
        } catch (StoreException failure) {
            if (failure.isOutcomeUnknown()) {
                // Memory and the database may now differ. The next term reads what is there.
                endTerm.accept(String.valueOf(failure.getMessage()));
            }
            throw failure;
        }
    }

    /** Reads what an order that is already committed needs. Only a new term would send it again. */
    <T> T readOrEnd(Function<Handle, T> query) {
        try {
            return link.read(query);
        } catch (StoreException failure) {
            if (link.dialect().isShared()) {
                endTerm.accept(String.valueOf(failure.getMessage()));
            }
            throw failure;
        }
    }
}
