package dev.berth.controller;

import dev.berth.controller.users.Accounts;
import dev.berth.scheduler.job.User;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A machine with a few users, of whom Dee is in the group wheel. */
class FakeAccounts implements Accounts {
    static final User ROOT = new User(0, 0, "root");
    static final User ANA = new User(2001, 2001, "ana");
    static final User BO = new User(2002, 2002, "bo");
    static final User CY = new User(2003, 2003, "cy");
    static final User DEE = new User(2004, 2004, "dee");
    static final long WHEEL = 10;

    private static final List<User> ALL = List.of(ROOT, ANA, BO, CY, DEE);

    @Override
    public Optional<User> withUid(long uid) {
        return ALL.stream().filter(user -> user.uid() == uid).findFirst();
    }

    @Override
    public Optional<User> named(String name) {
        return ALL.stream().filter(user -> user.name().equals(name)).findFirst();
    }

    @Override
    public OptionalLong group(String name) {
        return name.equals("wheel") ? OptionalLong.of(WHEEL) : OptionalLong.empty();
    }

    @Override
    public Set<Long> groupsOf(long uid) {
        return uid == DEE.uid()
                ? Set.of(DEE.gid(), WHEEL)
                : withUid(uid).map(user -> Set.of(user.gid())).orElse(Set.of());
    }

    @Override
    public <T> T as(User user, FileWork<T> work) throws IOException {
        return work.run();
    }
}
