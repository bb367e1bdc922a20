package dev.berth.formats.slurm.config;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Source;

import java.util.Optional;
import java.util.regex.Pattern;

/** The kinds of text that Slurm reads or prints. */
enum Dialect {
    /** slurm.conf, gres.conf or topology.conf, or several pasted together. */
    CONFIGURATION,
    /** {@code scontrol show node} or {@code scontrol show partition}. */
    REPORT,
    JSON,
    /** Jobs, or the totals of sinfo: Slurm's, but no description of hosts. */
    LISTING;

    /** Enough to reach past the comments of any slurm.conf, and cheap on a huge foreign file. */
    private static final int HEAD = 1 << 18;

    private static final Pattern JSON_MARK =
            Pattern.compile("\"(?:real_memory\"|job_state\"|data_parser\"|openapi\\\\?/)");
    private static final Pattern REPORT_MARK =
            Pattern.compile("(?m)^[^#\\n]*?\\b(?:CPUTot|CPUAlloc|TotalNodes)=\\d");
    private static final Pattern LISTING_MARK =
            Pattern.compile(
                    "(?m)^\\h*+(?:JobId=\\d|JOBID\\h++PARTITION\\h|PARTITION\\h++AVAIL\\h"
                            + "|NODELIST\\h++NODES\\h|#SBATCH\\h++-)");
    private static final Pattern CONFIGURATION_MARK =
            Pattern.compile(
                    "(?im)^\\h*+(?:(?:NodeName|PartitionName|SwitchName|BlockName|NodeSet|DownNodes"
                        + "|GresTypes|AutoDetect|ClusterName|SlurmctldHost|ControlMachine)\\h*+="
                        + "|(?-i:[Nn]ame)=\\w|include\\h++\\S+\\.conf\\b)");

    static Optional<Dialect> of(String text) {
        String head = text.substring(0, Math.min(text.length(), HEAD)).stripLeading();
        if (head.startsWith("{")) {
            return JSON_MARK.matcher(head).find() ? Optional.of(JSON) : Optional.empty();
        }
        if (head.startsWith("<")) {
            return Optional.empty();
        }
        if (CONFIGURATION_MARK.matcher(head).find()) {
            return Optional.of(REPORT_MARK.matcher(head).find() ? REPORT : CONFIGURATION);
        }
        return LISTING_MARK.matcher(head).find() ? Optional.of(LISTING) : Optional.empty();
    }

    static BadInputException notHosts(Source source, String what) {
        return source.at(0)
                .fault(
                        "this is "
                                + what
                                + ", which does not describe hosts; give slurm.conf, or the output"
                                + " of scontrol -d show node or scontrol show node --json");
    }
}
