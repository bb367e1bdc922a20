package dev.berth.scheduler;

import static dev.berth.scheduler.Specs.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.ArrayPart;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.policy.Project;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The values that come from callers refuse what is out of range, and take what is at its edge. */
class BoundsTest {

    @Test
    void indicesRunFromZeroToFourMillionAndAscend() {
        assertThat(Indices.range(0, 4_000_000, 1).size()).isEqualTo(4_000_001);
        assertRefused(
                () -> Indices.of(-1),
                () -> Indices.of(4_000_001),
                () -> Indices.range(2, 1, 1),
                () -> Indices.range(1, 2, 0),
                () -> new Indices(List.of(new Indices.Run(1, 3, 1), new Indices.Run(3, 4, 1))),
                () -> new JobArray(Indices.NONE, 0),
                () -> new JobArray(Indices.of(1), -1),
                () -> new ArrayPart(1, Indices.NONE));
    }

    @Test
    void aWarningHasASignalAndComesBeforeTheLimit() {
        assertThat(
                        Stream.of(1, 64)
                                .map(
                                        signal ->
                                                new Conditions.Warning(signal, Duration.ZERO, false)
                                                        .signal()))
                .containsExactly(1, 64);
        assertRefused(
                () -> new Conditions.Warning(0, Duration.ZERO, false),
                () -> new Conditions.Warning(65, Duration.ZERO, false),
                () -> new Conditions.Warning(1, Duration.ofSeconds(-1), false));
    }

    @Test
    void aTerminalsSizeFitsTheKernelsFields() {
        assertThat(new Setup.TerminalSize(0, 65_535).columns())
                .isEqualTo(new Setup.TerminalSize(65_535, 0).rows());
        assertRefused(
                () -> new Setup.TerminalSize(-1, 0),
                () -> new Setup.TerminalSize(0, -1),
                () -> new Setup.TerminalSize(65_536, 0),
                () -> new Setup.TerminalSize(0, 65_536));
    }

    @Test
    void aLeaseHasUpTo64PartsAndLastsUpToThreeYears() {
        LeaseSpec spec = lease("mine", Timing.now(Timing.HORIZON));
        LeasePart part = LeasePart.of(Request.EMPTY);
        assertThat(spec.withParts(Collections.nCopies(64, part)).parts()).hasSize(64);
        assertRefused(
                () -> spec.withParts(List.of()),
                () -> spec.withParts(Collections.nCopies(65, part)),
                () -> Timing.now(Duration.ZERO),
                () -> Timing.now(Timing.HORIZON.plusSeconds(1)));
    }

    @Test
    void aProjectHasAShareAndNoNegativeQuota() {
        assertRefused(
                () -> new Project.Quota(-1, 0, 0, 0),
                () -> new Project.Quota(0, -1, 0, 0),
                () -> new Project.Quota(0, 0, -1, 0),
                () -> new Project.Quota(0, 0, 0, -1),
                () ->
                        new Project(
                                "lab",
                                Set.of(),
                                Set.of(),
                                false,
                                Set.of(),
                                Project.Quota.NONE,
                                0,
                                Set.of()));
    }

    private static void assertRefused(ThrowingCallable... attempts) {
        for (ThrowingCallable attempt : attempts) {
            assertThatIllegalArgumentException().isThrownBy(attempt);
        }
    }
}
