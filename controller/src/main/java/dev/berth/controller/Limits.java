package dev.berth.controller;

import dev.berth.scheduler.Input;
import dev.berth.scheduler.Policy;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import io.grpc.Status;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The most that one call may bring or ask for. */
final class Limits {
    static final int PAYLOAD_BYTES = 4 << 20;
    static final int NAME_LENGTH = 1024;
    static final int JOBS_IN_A_QUERY = 1_000_000;
    static final int ACTIVE_STEPS_OF_A_JOB = 10_000;
    static final int QUERY_TERMS = 10_000;
    static final int DRY_RUN_LINES = 10_000;

    static final int ACTIVE_LEASES = 100_000;
    static final int ENDED_LEASES = 100_000;
    static final int MEASURED_JOBS = 1_000_000;
    static final int SLOTS = 100;
    static final int JOBS_TOGETHER = 20_000;
    static final int BYTES_TOGETHER = 64 << 20;
    static final int HOST_PREFERENCES = 64;
    static final int MESSAGE_BYTES = 256 << 20;

    /** One user's listings, and likewise their searches. */
    static final int QUERIES_AT_ONCE = 2;

    static final int WAITING_QUERIES = 2048;
    static final Status TOO_MANY_QUERIES =
            Status.RESOURCE_EXHAUSTED.withDescription(
                    "you have "
                            + WAITING_QUERIES
                            + " queries waiting, which is the limit; try again when some are"
                            + " answered");

    private static final int DESCRIPTION_LENGTH = 64 << 10;
    private static final int PATH_LENGTH = 4096;
    private static final int DEPENDENCIES = 10_000;
    private static final int PLAIN_NAME_LENGTH = 64;
    private static final int POLICY_ENTRIES = 100_000;
    private static final int NAMES_IN_A_LIST = 10_000;

    /** Such a name is safe in a list, a path, a variable, a mail's subject and as an argument. */
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]*");

    private Limits() {}

    static void checkName(String name) {
        check(name.length(), NAME_LENGTH, "the length of a name");
    }

    /** {@code owner} is what it names, such as "a lease". */
    static void checkPlainName(String name, String owner) {
        check(name.length(), PLAIN_NAME_LENGTH, "the length of " + owner + "'s name");
        if (!PLAIN_NAME.matcher(name).matches()) {
            throw Status.INVALID_ARGUMENT
                    .withDescription(
                            "'"
                                    + name.replaceAll("\\p{Cc}", "?")
                                    + "' cannot name "
                                    + owner
                                    + ": use letters, digits, '_', '.' and '-', and start with"
                                    + " neither '.' nor '-'")
                    .asRuntimeException();
        }
    }

    static void check(Map<JobSpec.Label, String> labels, Dependencies dependencies) {
        checkLabels(labels);
        check(dependencies.terms().size(), DEPENDENCIES, "a job's dependencies");
    }

    static void check(Program program) {
        long characters = 0;
        for (String argument : program.arguments()) {
            characters += argument.length() + 1;
        }
        check(characters, PAYLOAD_BYTES, "the length of a command line");
        Streams streams = program.streams();
        for (String path :
                List.of(
                        program.directory(),
                        streams.input(),
                        streams.output(),
                        streams.error(),
                        program.setup().image())) {
            check(path.length(), PATH_LENGTH, "the length of a path");
        }
    }

    private static void checkLabels(Map<JobSpec.Label, String> labels) {
        labels.forEach(
                (label, text) -> {
                    switch (label) {
                        case DESCRIPTION ->
                                check(
                                        text.length(),
                                        DESCRIPTION_LENGTH,
                                        "the length of a job's attributes");
                        case POD -> throw Identity.denial("only a pod's own job may name it");
                        case EVENT_LOG ->
                                check(text.length(), PATH_LENGTH, "the length of a log's path");
                        case ACCOUNT, COMMENT, QOS, LEASE, MAIL_TYPE, MAIL_USER ->
                                check(
                                        text.length(),
                                        NAME_LENGTH,
                                        "the length of a comment, account, QOS, reservation or mail"
                                                + " address");
                    }
                });
    }

    static void check(LeaseSpec spec) {
        checkName(spec.name());
        checkLabels(spec.labels());
        checkNames(spec.users(), "a lease's users");
        for (LeasePart part : spec.parts()) {
            checkName(part.name());
            checkNames(part.devices(), "named devices");
        }
    }

    static void check(Input.SetPolicy change, Policy before) {
        Set<String> projects = new HashSet<>(before.projects().keySet());
        for (Project project : change.projects()) {
            checkPlainName(project.name(), "a project");
            checkNames(project.members(), "a project's members");
            checkNames(project.defaultFor(), "a project's members");
            checkNames(project.permissions(), "a project's permissions");
            checkNames(project.qualities(), "a project's QOS");
            projects.add(project.name());
        }
        Set<String> qualities = new HashSet<>(before.qualities().keySet());
        for (Quality quality : change.qualities()) {
            checkPlainName(quality.name(), "a QOS");
            qualities.add(quality.name());
        }
        check(projects.size(), POLICY_ENTRIES, "projects");
        check(qualities.size(), POLICY_ENTRIES, "QOS");
        checkNames(change.removedProjects(), "projects removed at once");
        checkNames(change.removedQualities(), "QOS removed at once");
    }

    private static void checkNames(Collection<String> names, String what) {
        check(names.size(), NAMES_IN_A_LIST, what);
        names.forEach(Limits::checkName);
    }

    static void check(long amount, long limit, String what) {
        if (amount > limit) {
            throw Status.INVALID_ARGUMENT
                    .withDescription(
                            "the limit on " + what + " is " + limit + ", and this makes " + amount)
                    .asRuntimeException();
        }
    }
}
