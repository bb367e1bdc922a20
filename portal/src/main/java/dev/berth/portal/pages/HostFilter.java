package dev.berth.portal.pages;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.wire.SurveyCall;
import dev.berth.scheduler.job.JobSpec;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The cluster page's form. What is empty does not narrow the list. */
public record HostFilter(
        String site, String name, String state, String gpu, String nic, String request) {
    /** The choice of a device of any model. */
    public static final String ANY = "*";

    public static final List<String> STATES =
            List.of("idle", "in use", "full", "leased", "maintenance", "out", "not responding");

    private static final int LONGEST_REQUEST = 2000;
    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    Stream.concat(
                                    RequestFlags.FLAGS.stream(),
                                    Stream.of(JobFlags.TIME, JobFlags.ACCOUNT, JobFlags.QOS))
                            .toList());

    static HostFilter of(Visitor visitor) {
        return new HostFilter(
                visitor.field("site"),
                visitor.field("name"),
                visitor.field("state"),
                visitor.field("gpu"),
                visitor.field("nic"),
                visitor.field("request"));
    }

    public boolean isEmpty() {
        return (site + name + state + flags()).isEmpty();
    }

    /** What must be free together, as `berth place` takes it. */
    public String flags() {
        String picked =
                Stream.of(one(Device.GPU, gpu), one(Device.NIC, nic))
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(","));
        return ((picked.isEmpty() ? "" : "--gres=" + picked + " ") + request).strip();
    }

    /**
     * A type matches without its punctuation, some of which would mean something else in a flag.
     */
    private static String one(String kind, String model) {
        return model.isEmpty()
                ? ""
                : kind
                        + (model.equals(ANY)
                                ? ""
                                : ":" + model.replaceAll("[^\\p{L}\\p{N}._-]+", "-"))
                        + ":1";
    }

    Optional<JobSpec> wanted() {
        if (request.length() > LONGEST_REQUEST) {
            throw new BadInputException(
                    "the flags may be up to " + LONGEST_REQUEST + " characters long");
        }
        Arguments typed = PARSER.parse(ShellWords.split(request));
        if (!typed.operands().isEmpty()) {
            throw new BadInputException(
                    Texts.quote(typed.operands().getFirst())
                            + " is not a flag; write flags only, as in --gpus=2");
        }
        if (!(gpu + nic).isEmpty() && typed.has(RequestFlags.named("gres"))) {
            throw new BadInputException("either pick the models or write --gres, not both");
        }
        Arguments all = PARSER.parse(ShellWords.split(flags()));
        return flags().isEmpty()
                ? Optional.empty()
                : Optional.of(
                        JobSpec.asking(
                                RequestFlags.read(all),
                                JobFlags.timeLimit(all),
                                JobFlags.labels(all)));
    }

    SurveyCall.Builder query() {
        return SurveyCall.newBuilder()
                .setSite(site)
                .setNamePart(name)
                .setState(state.isEmpty() ? "" : Spelling.oneOf(state, STATES, "state"));
    }

    /** With the one that is chosen, so that an old address still shows what it filters by. */
    public static List<String> choices(List<String> known, String chosen) {
        return chosen.isEmpty() || chosen.equals(ANY) || known.contains(chosen)
                ? known
                : Stream.concat(known.stream(), Stream.of(chosen)).toList();
    }
}
