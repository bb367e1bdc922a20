package dev.berth.formats.condor.submit;

import java.util.List;
import java.util.Locale;

/**
 * The submit commands that Berth acts on. Each is spelt as its name is, or as one of its aliases.
 */
@SuppressWarnings("ImmutableEnumChecker") // The list is a copy.
enum Key {
    UNIVERSE,
    EXECUTABLE("cmd"),
    ARGUMENTS("args"),
    ENVIRONMENT("env"),
    GETENV,
    INITIALDIR("iwd", "job_iwd"),
    INPUT("stdin"),
    OUTPUT("stdout"),
    ERROR("stderr"),
    LOG("userlog"),
    REQUEST_CPUS,
    REQUEST_MEMORY,
    REQUEST_DISK,
    REQUEST_GPUS,
    REQUIRE_GPUS,
    GPUS_MINIMUM_CAPABILITY,
    GPUS_MAXIMUM_CAPABILITY,
    GPUS_MINIMUM_MEMORY,
    GPUS_MINIMUM_RUNTIME,
    REQUIREMENTS,
    RANK("preferences"),
    PRIORITY("prio"),
    HOLD,
    BATCH_NAME("jobbatchname"),
    DESCRIPTION,
    ACCOUNTING_GROUP,
    NOTIFICATION,
    NOTIFY_USER,
    ALLOWED_EXECUTE_DURATION,
    ALLOWED_JOB_DURATION,
    MAX_MATERIALIZE,
    SHOULD_TRANSFER_FILES,
    WHEN_TO_TRANSFER_OUTPUT,
    TRANSFER_EXECUTABLE,
    TRANSFER_INPUT_FILES,
    TRANSFER_OUTPUT_FILES,
    TRANSFER_OUTPUT_REMAPS,
    PRESERVE_RELATIVE_PATHS,
    CONTAINER_IMAGE,
    DOCKER_IMAGE;

    /** Each gives way to the full name, since people also use them as macros. */
    final List<String> aliases;

    Key(String... aliases) {
        this.aliases = List.of(aliases);
    }

    String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether +Name, for the attribute that it sets, says the same as the command. */
    boolean isExpression() {
        return (compareTo(REQUEST_CPUS) >= 0 && compareTo(REQUIRE_GPUS) <= 0)
                || this == REQUIREMENTS
                || this == RANK
                || this == ALLOWED_EXECUTE_DURATION
                || this == ALLOWED_JOB_DURATION;
    }
}
