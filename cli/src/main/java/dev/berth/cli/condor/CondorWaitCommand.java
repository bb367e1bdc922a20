package dev.berth.cli.condor;

import static dev.berth.cli.condor.AdListing.isFlag;

import com.google.common.collect.Comparators;
import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Foreground;
import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.queue.LogEvent;
import dev.berth.formats.condor.queue.ProcId;
import dev.berth.formats.condor.queue.UserLogReader;
import dev.berth.formats.text.Texts;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** {@code condor_wait}. It reads only the log, so it needs no instance. */
public final class CondorWaitCommand implements Command {
    private static final String HELP =
            """
            Usage: condor_wait [FLAGS] LOG [CLUSTER | CLUSTER.PROC]

            Waits until the jobs in a user log have ended.

              -wait SECONDS  Give up after so long, with status 1
              -num N         Wait only for so many jobs
              -status        Say when each is submitted, starts and ends
              -echo          Print their events

            Example:
              condor_wait -wait 600 job.log 12
            """;

    /**
     * Says where a resumed command goes on: how much of the log it has shown, and when it began.
     */
    private static final String RESUMED = "-resumed-1";

    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(250);

    private final InstantSource clock;

    public CondorWaitCommand(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public String summary() {
        return "Wait for the jobs in a user log";
    }

    @Override
    public int run(Caller caller, List<String> arguments) {
        Watch watch = new Watch(caller);
        for (Deque<String> rest = new ArrayDeque<>(arguments); !rest.isEmpty(); ) {
            String word = rest.removeFirst();
            if (isFlag(word, "help", 1)) {
                caller.show(HELP);
                return ExitStatus.DONE;
            }
            watch.take(word, rest);
        }
        if (watch.path.isEmpty()) {
            caller.printError(HELP);
            return ExitStatus.FAILURE;
        }
        try {
            return watch.await(
                    arguments.getFirst().equals(RESUMED)
                            ? arguments.subList(3, arguments.size())
                            : arguments);
        } catch (IOException failure) {
            caller.printError(
                    "Couldn't open "
                            + Texts.printable(watch.path)
                            + ": "
                            + failure.getMessage()
                            + "\n");
            return ExitStatus.FAILURE;
        }
    }

    private static long number(String flag, Deque<String> rest) {
        String text = AdListing.valueOf(flag, rest);
        if (!text.matches("\\d{1,15}")) {
            throw new BadInputException(flag + " needs a whole number, not " + Texts.quote(text));
        }
        return Long.parseLong(text);
    }

    /** One run of the command. */
    private final class Watch {
        private final Caller caller;
        private final Set<ProcId> unfinished = new HashSet<>();
        private String path = "";
        private Optional<Predicate<ProcId>> wanted = Optional.empty();
        private Optional<Duration> patience = Optional.empty();
        private long enough = Long.MAX_VALUE;
        private boolean status;
        private boolean echo;
        private Instant began = clock.instant();
        private long shown;
        private long ended;

        Watch(Caller caller) {
            this.caller = caller;
        }

        void take(String word, Deque<String> rest) {
            if (word.equals(RESUMED)) {
                shown = number(word, rest);
                began = Instant.ofEpochMilli(number(word, rest));
            } else if (isFlag(word, "wait", 1)) {
                patience = Optional.of(Duration.ofSeconds(number(word, rest)));
            } else if (isFlag(word, "num", 1)) {
                enough = number(word, rest);
                if (enough == 0) {
                    throw new BadInputException(word + " needs a count of 1 or more");
                }
            } else if (isFlag(word, "status", 1)) {
                status = true;
            } else if (isFlag(word, "echo", 1)) {
                echo = true;
            } else if (word.startsWith("-")) {
                throw AdListing.unsupported(word);
            } else if (path.isEmpty()) {
                path = word;
            } else if (wanted.isEmpty()) {
                wanted = Optional.of(named(word));
            } else {
                throw new BadInputException(
                        "give one log and at most one job; "
                                + Texts.quote(word)
                                + " is one word too many");
            }
        }

        private static Predicate<ProcId> named(String word) {
            // An id may be written as in the log, with a third number that is always 0.
            return switch (JobChoice.parse(word.replaceFirst("^(\\d+\\.\\d+)\\.0+$", "$1"))) {
                case JobChoice.Cluster(long cluster) -> id -> id.cluster() == cluster;
                case JobChoice.One(ProcId one) -> one::equals;
                case JobChoice.Owner _ ->
                        throw new BadInputException(
                                "Couldn't understand job number: "
                                        + Texts.shorten(word)
                                        + "\nWrite it as 12 or 12.0.");
            };
        }

        int await(List<String> arguments) throws IOException {
            UserLogReader log =
                    new UserLogReader((offset, limit) -> caller.readFile(path, offset, limit));
            Duration pause = SHORTEST_PAUSE;
            show("", arguments);
            while (!Thread.currentThread().isInterrupted()) {
                List<UserLogReader.Entry> entries = log.next();
                if (!entries.isEmpty()) {
                    show(follow(entries), arguments);
                    pause = SHORTEST_PAUSE;
                    if (ended >= enough) {
                        // Scripts may look for HTCondor's spelling.
                        return finish(
                                "Specifed number of jobs (" + enough + ") done.", ExitStatus.DONE);
                    }
                } else if (unfinished.isEmpty() && enough == Long.MAX_VALUE) {
                    return finish("All jobs done.", ExitStatus.DONE);
                } else if (patience.filter(limit -> !clock.instant().isBefore(began.plus(limit)))
                        .isPresent()) {
                    return finish("Time expired.", ExitStatus.FAILURE);
                } else {
                    LockSupport.parkNanos(pause.toNanos());
                    pause = Comparators.min(pause.plus(SHORTEST_PAUSE), LONGEST_PAUSE);
                }
            }
            return ExitStatus.FAILURE;
        }

        /** Counts the events, and returns what there is to say of those not yet shown. */
        private String follow(List<UserLogReader.Entry> entries) {
            StringBuilder text = new StringBuilder();
            for (UserLogReader.Entry entry : entries) {
                if (ended < enough && wanted.map(test -> test.test(entry.id())).orElse(true)) {
                    String news = entry.event().map(event -> count(event, entry)).orElse("");
                    if (entry.end() > shown) {
                        text.append(echo ? entry.text() : "");
                        text.append(
                                status && !news.isEmpty()
                                        ? entry.id().label() + ".0 " + news + "\n"
                                        : "");
                        shown = entry.end();
                    }
                }
            }
            return text.toString();
        }

        /** Returns the event in the words of -status, if it has any. */
        private String count(LogEvent event, UserLogReader.Entry entry) {
            if (event.isEnd()) {
                unfinished.remove(entry.id());
                ended++;
            } else if (event == LogEvent.SUBMITTED || event == LogEvent.EXECUTING) {
                unfinished.add(entry.id());
            }
            return switch (event) {
                case SUBMITTED -> "submitted";
                case EXECUTING ->
                        "executing on host "
                                + entry.text()
                                        .lines()
                                        .findFirst()
                                        .orElse("")
                                        .replaceFirst(".*host: ", "");
                case TERMINATED -> "completed";
                case ABORTED -> "aborted";
                case EVICTED, HELD, RELEASED -> "";
            };
        }

        /** With the text goes the command line that takes over if the daemon is lost. */
        private void show(String text, List<String> arguments) {
            List<String> resumption =
                    new ArrayList<>(
                            List.of(
                                    "condor_wait",
                                    RESUMED,
                                    Long.toString(shown),
                                    Long.toString(began.toEpochMilli())));
            resumption.addAll(arguments);
            caller.foreground()
                    .write(Foreground.Channel.OUTPUT, ByteString.copyFromUtf8(text), resumption);
        }

        private int finish(String words, int exitStatus) {
            caller.print(words + "\n");
            return exitStatus;
        }
    }
}
