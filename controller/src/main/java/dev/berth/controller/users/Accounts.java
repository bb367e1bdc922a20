package dev.berth.controller.users;

import dev.berth.scheduler.job.User;

import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** The users and groups that the controller's machine knows. Thread-safe. */
public interface Accounts {
    /** Knows nobody, and can act for nobody. */
    Accounts NONE =
            new Accounts() {
                @Override
                public Optional<User> withUid(long uid) {
                    return Optional.empty();
                }

                @Override
                public Optional<User> named(String name) {
                    return Optional.empty();
                }

                @Override
                public OptionalLong group(String name) {
                    return OptionalLong.empty();
                }

                @Override
                public Set<Long> groupsOf(long uid) {
                    return Set.of();
                }

                @Override
                public <T> T as(User user, FileWork<T> work) throws IOException {
                    throw new IOException("this controller cannot act as " + user.name());
                }
            };

    /** Work on files. It must start no thread, since that would keep the user's rights. */
    interface FileWork<T> {
        T run() throws IOException;
    }

    Optional<User> withUid(long uid);

    Optional<User> named(String name);

    OptionalLong group(String name);

    /** The account's own group and all that list it; none if there is no such account. */
    Set<Long> groupsOf(long uid);

    /** Does the work on this platform thread with the user's rights and groups, and no others. */
    <T> T as(User user, FileWork<T> work) throws IOException;

    /** The same, except that the daemon's own user needs no change of rights. */
    default <T> T asUnlessOwner(User user, long ownerUid, FileWork<T> work) throws IOException {
        return user.uid() == ownerUid ? work.run() : as(user, work);
    }
}
