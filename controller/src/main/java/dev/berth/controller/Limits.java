package dev.berth.controller;

import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.JobSpec;

import io.grpc.Status;

import java.util.Map;

/** The most that one call may bring or ask for. */
final class Limits {
    static final int PAYLOAD_BYTES = 4 << 20;
    static final int NAME_LENGTH = 1024;
    static final int ACTIVE_JOBS = 1_000_000;
    static final int ACTIVE_STEPS_OF_A_JOB = 10_000;
    static final int QUERY_TERMS = 10_000;
    static final int DRY_RUN_LINES = 10_000;

    private static final int DEPENDENCIES = 10_000;

    private Limits() {}

    static void checkName(String name) {
        check(name.length(), NAME_LENGTH, "the length of a name");
    }

    static void check(Map<JobSpec.Label, String> labels, Dependencies dependencies) {
        labels.values()
                .forEach(
                        label ->
                                check(
                                        label.length(),
                                        NAME_LENGTH,
                                        "the length of a comment, account or QOS"));
        check(dependencies.terms().size(), DEPENDENCIES, "a job's dependencies");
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
