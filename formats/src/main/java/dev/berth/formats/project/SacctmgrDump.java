package dev.berth.formats.project;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Reads what {@code sacctmgr dump} writes into projects and qualities of service. */
public final class SacctmgrDump {
    public static final int MAX_BYTES = 16 << 20;

    private static final int MAX_LINE = 1 << 16;
    private static final String ROOT = "root";

    private final PolicyDraft draft;
    private final DumpNotes notes = new DumpNotes();
    private final Map<String, DumpAccount> accounts = new LinkedHashMap<>();
    private final Map<String, Quality> qualities = new LinkedHashMap<>();
    private final Set<String> preempted = new HashSet<>();
    private final Map<String, Default> defaults = new LinkedHashMap<>();
    private final DumpAccount root;
    private DumpAccount parent;
    private String cluster = "";

    private record Default(String account, DumpLine line) {}

    private SacctmgrDump(PolicyDraft draft, String file) {
        this.draft = draft;
        root = new DumpAccount(ROOT, file);
        parent = root;
        accounts.put(ROOT, root);
    }

    /** Puts the file's contents in the draft, and returns a note for each thing that is lost. */
    public static List<String> read(byte[] content, String file, PolicyDraft draft) {
        SacctmgrDump dump = new SacctmgrDump(draft, file);
        int number = 0;
        for (String text : Texts.decode(content, file, MAX_BYTES).split("\n", -1)) {
            String place = file + ":" + ++number;
            try {
                if (text.length() > MAX_LINE) {
                    throw new BadInputException(
                            "the line is too long; the limit is " + MAX_LINE + " characters");
                }
                DumpLine.parse(text, place).ifPresent(dump::take);
            } catch (BadInputException fault) {
                throw fault.at(place);
            }
        }
        if (dump.accounts.size() == 1 && dump.root.members.isEmpty() && dump.qualities.isEmpty()) {
            throw new BadInputException(
                    file
                            + ": there is no account, user or QOS in it; make it with `sacctmgr"
                            + " dump CLUSTER file=FILE`");
        }
        dump.finish();
        return dump.notes.all();
    }

    private void take(DumpLine line) {
        switch (line.title()) {
            case CLUSTER -> {
                if (!cluster.isEmpty() && !cluster.equals(line.name())) {
                    throw new BadInputException(
                            "a second cluster starts here; import one at a time");
                }
                cluster = line.name();
                takeAccount(line, root);
            }
            case PARENT -> {
                DumpAccount named = accounts.get(line.name());
                if (named == null) {
                    throw new BadInputException(
                            "the parent "
                                    + Texts.quote(line.name())
                                    + " has no Account line above this one");
                }
                parent = named;
            }
            case ACCOUNT -> takeAccount(line, line.name().equals(ROOT) ? root : newAccount(line));
            case USER -> takeUser(line);
            case QOS -> takeQuality(line);
        }
    }

    private DumpAccount newAccount(DumpLine line) {
        DumpAccount account = parent.child(PolicyNames.name(line.name()), line.place());
        DumpAccount earlier = accounts.putIfAbsent(account.name, account);
        if (earlier != null) {
            throw new BadInputException(
                    "the account " + account.name + " is already defined at " + earlier.place);
        }
        if (!parent.name.equals(ROOT)) {
            notes.add(
                    line,
                    "projects have no hierarchy, so a subaccount stands alone and its shares count"
                            + " against all projects");
        }
        if (parent.hasQuota()) {
            notes.add(line, "a parent's group limits now cap each account under it, not their sum");
        }
        return account;
    }

    private void takeAccount(DumpLine line, DumpAccount account) {
        account.place = line.place();
        eachOption(line, option -> account.take(line, option, notes));
    }

    private void takeUser(DumpLine line) {
        parent.members.add(PolicyNames.user(line.name()));
        eachOption(
                line,
                option -> {
                    if (option.word().equals("defaultaccount")) {
                        defaults.putIfAbsent(line.name(), new Default(option.value(), line));
                    } else if (!option.word().equals("fairshare")
                            && !option.word().equals("share")) {
                        notes.add(
                                line,
                                "a user's own "
                                        + Texts.shorten(option.key())
                                        + " is not carried over");
                    } else if (!option.value().equals("1")) {
                        notes.add(
                                line,
                                "a user's own Fairshare is not carried over; members share"
                                        + " equally");
                    }
                });
    }

    private void takeQuality(DumpLine line) {
        String name = PolicyNames.name(line.name());
        qualities.put(name, Quality.plain(name));
        eachOption(
                line,
                option -> {
                    Quality before = Objects.requireNonNull(qualities.get(name));
                    int priority = before.priority();
                    Optional<Duration> maxTime = before.maxTime();
                    switch (option.word()) {
                        case "priority" -> {
                            priority =
                                    Math.max(
                                            0,
                                            Numbers.parse(option.value(), -1, Integer.MAX_VALUE));
                            if (priority > 0) {
                                notes.add(
                                        line,
                                        "a QOS's Priority now counts as minutes of waiting; check"
                                                + " its size");
                            }
                        }
                        case "maxwall", "maxwallduration", "maxwalldurationperjob" ->
                                maxTime = Durations.parseLimit(option.value());
                        case "preempt" -> {
                            preempted.addAll(
                                    PolicyNames.list(
                                            option.value(),
                                            entry -> entry.replaceFirst("^\\+", "")));
                            notes.add(
                                    line,
                                    "what a QOS could Preempt now gives way to any QOS of higher"
                                            + " priority, where the setting preemption is on");
                        }
                        default ->
                                notes.add(
                                        line,
                                        "a QOS's "
                                                + Texts.shorten(option.key())
                                                + " is not carried over");
                    }
                    qualities.put(name, new Quality(name, priority, false, maxTime));
                });
    }

    private static void eachOption(DumpLine line, Consumer<DumpLine.Option> action) {
        for (DumpLine.Option option : line.options()) {
            try {
                action.accept(option);
            } catch (BadInputException fault) {
                throw fault.at(Texts.shorten(option.key()));
            }
        }
    }

    private void finish() {
        qualities.forEach(
                (name, quality) ->
                        draft.put(
                                new Quality(
                                        name,
                                        quality.priority(),
                                        preempted.contains(name),
                                        quality.maxTime())));
        defaults.forEach(
                (user, chosen) -> {
                    DumpAccount account = accounts.get(chosen.account());
                    if (account != null && account.members.contains(user)) {
                        account.defaultFor.add(user);
                    } else {
                        notes.add(
                                chosen.line(),
                                "a DefaultAccount that the user is not in is left out");
                    }
                });
        for (DumpAccount account : accounts.values()) {
            String kept =
                    draft.projects().containsKey(account.name)
                            ? "; the project of that name stays as it is"
                            : "";
            if (account.members.isEmpty()) {
                if (!account.name.equals(ROOT)) {
                    notes.add(
                            account.name,
                            account.place,
                            "an account with no users is left out, since a project with no members"
                                    + " is open to all"
                                    + kept);
                }
            } else if (account.isLocked()) {
                notes.add(
                        account.name,
                        account.place,
                        "an account limited to 0 jobs or CPUs is left out, with its users" + kept);
            } else {
                put(account);
            }
        }
    }

    private void put(DumpAccount account) {
        Project project =
                account.over(
                        draft.projects().getOrDefault(account.name, Project.open(account.name)),
                        notes);
        draft.put(project);
        for (String name : project.qualities()) {
            if (!name.equals(Quality.NORMAL) && !draft.qualities().containsKey(name)) {
                draft.put(Quality.plain(name));
                notes.add(
                        name,
                        account.place,
                        "a QOS that the file does not define gets no priority or limit; give it"
                                + " some with `berth qos set`");
            }
        }
    }
}
