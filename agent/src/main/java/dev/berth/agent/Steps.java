package dev.berth.agent;

import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.OrderMessage;

import java.util.Set;

/** The steps on this machine and their records, as a {@link Session} needs them. */
interface Steps {
    /** Whether an order of this epoch may be obeyed. Once one has been, no older one ever is. */
    boolean admit(long epoch);

    /** A hello with all but the steps in it. */
    HelloMessage.Builder introduce();

    /** Those that have been launched or adopted, and not forgotten. */
    Set<StepPart> claimed();

    /** Its end is reported even if it cannot start. */
    void launch(StepPart part, LaunchMessage launch);

    void forget(StepPart part);

    /** Any other order. */
    void obey(OrderMessage order);
}
