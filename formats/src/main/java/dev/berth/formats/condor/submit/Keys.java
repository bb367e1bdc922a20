package dev.berth.formats.condor.submit;

import dev.berth.formats.text.Spelling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells what a key is: a command, one that is harmless, one that is refused, or a slip. */
final class Keys {
    private static final List<String> IGNORED =
            words(
                    """
                    stream_output stream_error stream_input transfer_input transfer_output transfer_error
                    transfer_container copy_to_spool max_idle materialize_max_idle job_lease_duration
                    image_size executable_size coresize nice_user accounting_group_user job_max_vacate_time
                    want_graceful_removal kill_sig_timeout max_job_retirement_time keep_claim_idle
                    job_machine_attrs job_machine_attrs_history_length job_ad_information_attrs
                    email_attributes submit_event_notes ulog_execute_attrs skip_filechecks want_io_proxy
                    max_transfer_input_mb max_transfer_output_mb docker_pull_policy run_as_owner
                    load_profile batch_id leave_in_queue
                    """);

    /** {@code usual} is the value, if any, that asks for nothing. */
    private record Refusal(String key, String usual, String advice) {}

    private static final Map<String, Key> KNOWN = new HashMap<>();
    private static final Map<String, Refusal> REFUSED = new HashMap<>();
    private static final Set<String> HARMLESS =
            IGNORED.stream().map(Keys::plain).collect(Collectors.toSet());
    private static final List<String> SPELLINGS = new ArrayList<>();

    /** A slip in a shorter key could as well be a macro's name. */
    private static final int DISTINCTIVE_LENGTH = 8;

    static {
        for (Key key : Key.values()) {
            SPELLINGS.add(key.spelling());
            KNOWN.put(plain(key.spelling()), key);
            key.aliases.forEach(alias -> KNOWN.put(plain(alias), key));
        }
        SPELLINGS.addAll(IGNORED);
        String once = "a job runs once and leaves the queue; retry inside its script";
        refuse(
                "periodic_hold periodic_release periodic_remove periodic_vacate",
                "false",
                "for a time limit, use allowed_execute_duration");
        refuse(
                "periodic_hold_reason periodic_hold_subcode on_exit_hold_reason"
                        + " on_exit_hold_subcode",
                "",
                "remove the line");
        refuse("on_exit_hold", "false", once);
        refuse("on_exit_remove", "true", once);
        refuse("max_retries success_exit_code", "0", once);
        refuse(
                "retry_until retry_request_memory retry_request_memory_increase"
                        + " retry_request_memory_max retry_request_disk",
                "",
                once);
        refuse(
                "checkpoint_exit_code transfer_checkpoint_files checkpoint_destination",
                "",
                "write checkpoints to the shared file system, and restart inside the job's script");
        refuse("machine_count", "1", "for a job on several hosts, use sbatch");
        refuse(
                "deferral_time deferral_window deferral_prep_time cron_minute cron_hour"
                    + " cron_day_of_month cron_month cron_day_of_week cron_prep_time cron_window"
                    + " next_job_start_delay",
                "",
                "for a later start, use sbatch --begin");
        refuse(
                "concurrency_limits concurrency_limits_expr",
                "",
                "use max_materialize, or a project's limits");
        refuse(
                "output_destination output_directory transfer_plugins",
                "",
                "use transfer_output_remaps, or copy inside the job");
        refuse(
                "kill_sig remove_kill_sig hold_kill_sig",
                "SIGTERM",
                "a job is stopped with SIGTERM");
        refuse(
                "x509userproxy use_oauth_services scitokens_file",
                "",
                "read credentials from the shared file system");
        refuse(
                "use_x509userproxy use_scitokens encrypt_execute_directory log_xml noop_job"
                        + " docker_override_entrypoint",
                "false",
                "remove the line");
        refuse("docker_network_type", "host", "a container shares its host's network");
        refuse("shell", "", "write executable = /bin/sh and arguments = \"-c '...'\"");
        refuse(
                "grid_resource remote_initialdir container_service_names container_target_dir"
                        + " jar_files java_vm_args vm_type stack_size dagman_log cuda_version"
                        + " encrypt_input_files encrypt_output_files public_input_files",
                "",
                "remove the line");
    }

    private Keys() {}

    private static List<String> words(String text) {
        return List.of(text.strip().split("\\s+", -1));
    }

    private static void refuse(String keys, String usual, String advice) {
        for (String key : words(keys)) {
            REFUSED.put(plain(key), new Refusal(key, usual, advice));
            SPELLINGS.add(key);
        }
    }

    /** HTCondor takes RequestCpus as well as request_cpus. */
    private static String plain(String key) {
        return key.toLowerCase(Locale.ROOT).replace("_", "");
    }

    /** The name that +Name or MY.Name gives to the job's ad. */
    static Optional<String> attribute(String key) {
        if (key.startsWith("+")) {
            return Optional.of(key.substring(1));
        }
        return key.regionMatches(true, 0, "my.", 0, 3)
                ? Optional.of(key.substring(3))
                : Optional.empty();
    }

    static Optional<Key> command(String key) {
        Optional<String> attribute = attribute(key);
        return Optional.ofNullable(KNOWN.get(plain(attribute.orElse(key))))
                .filter(known -> attribute.isEmpty() || known.isExpression());
    }

    /** Throws if the key asks for something that Berth does not do. */
    static void requireSupported(Setting setting, Macros macros) {
        Refusal refusal = REFUSED.get(plain(attribute(setting.key()).orElse(setting.key())));
        if (refusal != null) {
            String value = setting.read(macros::expand);
            if (!value.isBlank() && !value.equalsIgnoreCase(refusal.usual())) {
                throw setting.fault(refusal.key() + " is not supported; " + refusal.advice());
            }
        }
    }

    /**
     * For a key that no macro refers to: a warning if it is no command either. Throws if it is
     * surely meant as one, since the job would run without what it asks for.
     */
    static Optional<String> review(Setting setting) {
        String key = plain(setting.key());
        if (attribute(setting.key()).isPresent()
                || KNOWN.containsKey(key)
                || HARMLESS.contains(key)
                || REFUSED.containsKey(key)) {
            return Optional.empty();
        }
        Optional<String> near = Spelling.nearest(setting.key(), SPELLINGS);
        String advice = near.map(meant -> "did you mean " + meant + "?").orElse("Is it a typo?");
        if (near.filter(meant -> isSlip(key, plain(meant))).isPresent()) {
            throw setting.fault("there is no such command; " + advice);
        }
        if (Macros.folded(setting.key()).matches("(request|require|gpus?_(min|max)[a-z]*)_.*")) {
            throw setting.fault(
                    "there is no such command; "
                            + Spelling.advice(
                                    setting.key(),
                                    SPELLINGS.stream()
                                            .filter(
                                                    known ->
                                                            known.matches(
                                                                    "(request|require|gpus)_.*"))
                                            .toList()));
        }
        return Optional.of(
                "the line was unused by condor_submit" + (near.isPresent() ? "; " : ". ") + advice);
    }

    /**
     * Whether they differ in no more than two neighbouring letters. batch_size is no slip for
     * batch_name.
     */
    private static boolean isSlip(String typed, String meant) {
        int start = Arrays.mismatch(typed.toCharArray(), meant.toCharArray());
        int rest = Math.max(0, Math.max(typed.length(), meant.length()) - start - 2);
        return meant.length() >= DISTINCTIVE_LENGTH
                && typed.regionMatches(typed.length() - rest, meant, meant.length() - rest, rest);
    }

    /**
     * Whether it is request_gpu in any spelling, which HTCondor answers with a job that has no GPU.
     */
    static boolean isSingularGpu(String key) {
        return plain(attribute(key).orElse(key)).equals("requestgpu");
    }
}
