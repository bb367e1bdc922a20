package dev.berth.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.scheduler.job.StepId;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One step on one host: what one shepherd runs. An agent for emulated hosts serves several. */
record StepPart(StepId step, String host) {
    private static final Pattern NAME =
            Pattern.compile("(\\d{1,18})\\.(\\d{1,9})\\.(-?\\d{1,9})\\.([^@]+)@");

    static StepPart of(StepOnHostMessage message) {
        return new StepPart(StepWire.decode(message.getStep()), message.getHost());
    }

    static Optional<StepPart> named(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        StepId step =
                new StepId(
                        Long.parseLong(parts.group(1)),
                        Integer.parseInt(parts.group(2)),
                        Integer.parseInt(parts.group(3)));
        return Optional.of(new StepPart(step, URLDecoder.decode(parts.group(4), UTF_8)));
    }

    /**
     * The name of its record in the spool. The last character tells it from the files beside it.
     */
    String name() {
        return step.job()
                + "."
                + step.attempt()
                + "."
                + step.number()
                + "."
                + URLEncoder.encode(host, UTF_8)
                + "@";
    }

    StepOnHostMessage message() {
        return StepWire.encode(step, host);
    }
}
