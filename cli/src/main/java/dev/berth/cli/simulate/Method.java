package dev.berth.cli.simulate;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.traces.Traces;
import dev.berth.formats.traces.Workload;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How the jobs are to be played.
 *
 * @param fills whether no job ever ends, and one that does not fit is dropped
 * @param share of the GPUs that a fill asks for; empty for each job once, in order
 */
record Method(boolean fills, Optional<Double> share, int seeds, Optional<Double> load, int most) {
    static final Flag FILL =
            Flag.valued(
                    "fill",
                    "SHARE",
                    "No job ends: resample to a share of the GPUs, as in 130%, or once");
    static final Flag SEEDS = Flag.valued("seeds", "N", "Report the mean of N shuffled fills");
    static final Flag LOAD =
            Flag.valued("load", "SHARE", "Rescale arrival times to this load, as in 80%");
    static final Flag FIRST = Flag.valued("first", "N", "Use only the first N jobs");

    private static final int MAX_SEEDS = 100;
    private static final int MAX_PERCENT = 1000;
    private static final Pattern PERCENT = Pattern.compile("(\\d{1,4}(?:\\.\\d{1,6})?) ?%");

    static Method read(Arguments arguments) {
        boolean resamples = arguments.value(FILL).filter(text -> !text.equals("once")).isPresent();
        if (arguments.has(FILL) && arguments.has(LOAD)) {
            throw new BadInputException("no time passes in a fill, so give --fill or --load");
        }
        if (arguments.has(SEEDS) && !resamples) {
            throw new BadInputException(
                    "only a fill is shuffled; add --fill=130%, or leave out --seeds");
        }
        return new Method(
                arguments.has(FILL),
                resamples ? arguments.value(FILL, Method::share) : Optional.empty(),
                arguments.value(SEEDS, text -> Numbers.parse(text, 1, MAX_SEEDS)).orElse(1),
                arguments.value(LOAD, Method::share),
                arguments
                        .value(FIRST, text -> Numbers.parse(text, 1, Traces.MAX_JOBS))
                        .orElse(Traces.MAX_JOBS));
    }

    private static double share(String text) {
        Matcher percent = PERCENT.matcher(text);
        double value = percent.matches() ? Double.parseDouble(percent.group(1)) : 0;
        if (value <= 0 || value > MAX_PERCENT) {
            throw new BadInputException(
                    "give a percentage up to " + MAX_PERCENT + "%, with its sign, as in 80%");
        }
        return value / 100;
    }

    /** A workload with no times can only fill. */
    Method suitedTo(Workload workload) {
        if (fills || workload.arrivals().stream().anyMatch(Script::hasTimes)) {
            return this;
        }
        if (load.isPresent()) {
            throw new BadInputException(
                    workload.name() + " has no times for --load to rescale; try --fill=130%");
        }
        return new Method(true, share, seeds, load, most);
    }

    /** One for each seed. */
    List<Script> scripts(Variant first) {
        if (!fills) {
            Script script = Script.timed(first, most);
            return List.of(load.map(wanted -> script.atLoad(first, wanted)).orElse(script));
        }
        Script once = Script.inOrder(first, most);
        return share.map(
                        wanted ->
                                IntStream.rangeClosed(1, seeds)
                                        .mapToObj(seed -> once.resampled(first, wanted, seed))
                                        .toList())
                .orElse(List.of(once));
    }

    String words() {
        if (!fills) {
            return load.map(wanted -> "replayed at " + percent(wanted) + " load")
                    .orElse("replayed at their own times");
        }
        return share.map(wanted -> "shuffled and resampled to " + percent(wanted) + " of the GPUs")
                        .orElse("placed in order")
                + ", with no departures"
                + (seeds > 1 ? "; the mean of " + seeds + " seeds" : "");
    }

    private static String percent(double share) {
        return ComparisonJson.rounded(100 * share) + "%";
    }
}
