package dev.berth.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.request.Request;
import dev.berth.protocol.wire.JobListingMessage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.User;

import org.junit.jupiter.api.Test;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

class ListJobsTest {
    private final JobListing listing =
            new JobListing(
                    List.of(
                            Job.submitted(
                                    7,
                                    new User(1000, 100, "ana"),
                                    new JobSpec(
                                            "wait",
                                            Request.EMPTY,
                                            Optional.empty(),
                                            Program.holding("/"),
                                            Map.of()),
                                    Instant.EPOCH)),
                    List.of(),
                    Instant.EPOCH,
                    false,
                    7,
                    "main",
                    Set.of());

    @Test
    void withinAProcessTheListingIsHandedOver() {
        assertThat(ListJobs.METHOD.parseResponse(ListJobs.METHOD.streamResponse(listing)))
                .isSameAs(listing);
    }

    @Test
    void betweenProcessesItIsTheDeclaredMessage() throws IOException {
        byte[] bytes = ListJobs.METHOD.streamResponse(listing).readAllBytes();
        assertThat(JobListingMessage.parseFrom(bytes)).isEqualTo(QueryWire.encode(listing));
        assertThat(ListJobs.METHOD.parseResponse(new ByteArrayInputStream(bytes)))
                .isEqualTo(listing);
    }
}
