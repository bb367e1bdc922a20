package dev.berth.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.PmiFenceMessage;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

final class PmiExchangeTest {
    private static final StepId STEP = new StepId(7, 0, 0);

    private final Set<String> active = new HashSet<>(Set.of("a", "b"));
    private final List<String> told = new ArrayList<>();
    private final PmiExchange exchange =
            new PmiExchange(
                    _ -> active,
                    fence ->
                            told.add(
                                    fence.getPart().getHost()
                                            + " "
                                            + fence.getCount()
                                            + " "
                                            + new TreeSet<>(fence.getValuesMap().keySet())),
                    (_, why) -> told.add(why));

    private List<String> enter(String host, int count, boolean first, String value) {
        told.clear();
        exchange.enter(
                PmiFenceMessage.newBuilder()
                        .setPart(StepWire.encode(STEP, host))
                        .setCount(count)
                        .setFirst(first)
                        .putValues(host + count, value)
                        .build());
        return told.stream().sorted().toList();
    }

    @Test
    void eachHostLearnsWhatIsNewFromTheOthersOnceAllHaveEntered() {
        assertThat(enter("a", 1, true, "")).isEmpty();
        assertThat(enter("b", 1, true, "")).containsExactly("a 1 [b1]", "b 1 [a1]");
        assertThat(enter("b", 2, false, "")).isEmpty();
        assertThat(enter("a", 2, false, "")).containsExactly("a 2 [b2]", "b 2 [a2]");
        assertThat(enter("a", 2, true, "")).as("a new agent").containsExactly("a 2 [b1, b2]");
    }

    @Test
    void aHostThatHasEndedIsNotWaitedFor() {
        enter("a", 1, true, "");
        active.remove("b");
        exchange.hostLeft(STEP);
        assertThat(told).containsExactly("a 1 []");
    }

    @Test
    void muchIsSentInPiecesAndTooMuchEndsTheStep() {
        String large = "v".repeat(PmiExchange.PIECE_BYTES);
        enter("a", 1, true, large);
        enter("a", 2, false, large);
        assertThat(enter("b", 2, true, "")).containsExactly("a 2 [b2]", "b 0 [a1]", "b 2 [a2]");
        assertThat(enter("a", 3, false, "v".repeat(PmiExchange.MAX_STEP_BYTES)))
                .singleElement()
                .asString()
                .contains("more than 64 MiB");
    }
}
