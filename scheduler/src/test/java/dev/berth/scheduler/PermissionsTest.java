package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.cards;
import static dev.berth.scheduler.Specs.device;
import static dev.berth.scheduler.Specs.devicesOf;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.lease;
import static dev.berth.scheduler.Specs.restrictedTo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.policy.Permissions;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a restricted project may ask for. */
class PermissionsTest {
    private static final Host RICH =
            Stream.of(
                            Device.builder("nic0", Device.NIC).model("ConnectX-6"),
                            Device.builder("nic1", Device.NIC).type("basic"),
                            Device.builder("nic2", Device.NIC).type("shared"),
                            Device.builder("fpga0", "fpga"),
                            Device.builder("tpu0", "tpu"))
                    .reduce(cards("a", "A30"), Specs::plus, (_, last) -> last);

    private Rig rig = new Rig(RICH);

    @ParameterizedTest
    @CsvSource({
        "gpu, A30, component.gpu, Component.GPU (or Component.GPU_A30)",
        "nic, ConnectX-6, Component.SmartNIC_ConnectX_6, Component.SmartNIC (or"
                + " Component.SmartNIC_ConnectX_6)",
        "fpga, '', Component.FPGA, Component.FPGA"
    })
    void aComponentNeedsItsPermission(String kind, String model, String granted, String missing) {
        rig.define(restrictedTo("Component.NVME", "Component.GPU_T4"));
        assertThat(rig.refusal(batch(10, device(kind, model))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.PERMISSION, "project lab lacks the permission " + missing));
        rig.define(restrictedTo(granted));
        assertThat(devicesOf(rig.job(rig.submit(batch(10, device(kind, model))))))
                .containsExactly("a:" + kind + "0");
    }

    @Test
    void plainNicsAndKindsThatFabricDoesNotNameNeedNone() {
        rig.define(restrictedTo());
        assertThat(
                        Stream.of(device("nic", ""), device("nic", ""), device("tpu", ""))
                                .flatMap(
                                        wanted ->
                                                devicesOf(rig.job(rig.submit(batch(10, wanted))))
                                                        .stream()))
                .containsExactlyInAnyOrder("a:nic1", "a:nic2", "a:tpu0");
        assertThat(rig.job(rig.submit(batch(10, device("nic", "")))).state())
                .isEqualTo(State.PENDING);
    }

    @ParameterizedTest
    @CsvSource({"CPUS_PER_TASK, 2", "MEMORY_PER_HOST, 10240", "DISK_PER_HOST, 10240"})
    void moreThanASmallMachineNeedsAPermission(Quantity quantity, long most) {
        rig.define(restrictedTo());
        long small = rig.submit(batch(10, new Count(quantity, most)));
        JobSpec large = batch(10, new Count(quantity, most + 1));
        assertThat(rig.refusal(large).detail()).contains(Permissions.SIZE);
        rig.define(restrictedTo(Permissions.SIZE));
        long permitted = rig.submit(large);
        assertThat(rig.running()).containsExactly(small, permitted);
    }

    @Test
    void threadsCountAsCoresButNotThoseThatOnlyComeWithTheirCore() {
        rig = new Rig(Host.of("a", Hardware.builder().cores(1, 8, 2).build()));
        rig.define(restrictedTo());
        Requirement oneThread = new Count(Quantity.THREADS_PER_CORE, 1);
        assertThat(rig.refusal(batch(10, cpus(3))).detail()).contains(Permissions.SIZE);
        assertThat(
                        rig.refusal(
                                        batch(
                                                10,
                                                new Requirement.Option(
                                                        Requirement.Option.Kind.EXCLUSIVE)))
                                .detail())
                .contains(Permissions.SIZE);
        assertThat(rig.job(rig.submit(batch(10, cpus(2), oneThread))).state())
                .isEqualTo(State.RUNNING);
    }

    @Test
    void moreThanTwoWeeksNeedsAPermissionEvenByRenewal() {
        int fortnight = 14 * 24 * 60;
        rig.define(restrictedTo());
        rig.book("mine", rig.at(0, fortnight));
        Input renewal = new Input.RenewLease("mine", Duration.ofMinutes(fortnight + 1));
        assertThat(rig.refusal(renewal).detail()).contains(Permissions.LIFETIME);
        assertThat(rig.refusal(lease("more", rig.at(0, fortnight + 1))).reason())
                .isEqualTo(Refusal.PERMISSION);
        rig.define(restrictedTo(Permissions.LIFETIME));
        assertThat(rig.send(renewal)).isInstanceOf(Reply.LeaseAccepted.class);
    }

    @Test
    void aRefusalNamesAllThatIsMissing() {
        rig.define(restrictedTo());
        assertThat(rig.refusal(batch(0, gpus(1), cpus(3))).detail())
                .contains(
                        "Component.GPU",
                        " and " + Permissions.SIZE,
                        " and " + Permissions.LIFETIME);
    }

    @Test
    void aJobKeepsToOneSiteOrWaitsForOne() {
        rig =
                new Rig(
                        host("a", 1, 0).withSite("east"),
                        host("b", 1, 0).withSite("west"),
                        host("c", 1, 0).withSite("west"));
        rig.define(restrictedTo());
        assertThat(rig.refusal(batch(10, hosts(3))).detail()).contains(Permissions.MULTISITE);
        long blocker = rig.submit(OTHER, batch(0, on("c")));
        long job = rig.submit(batch(10, hosts(2)));
        assertThat(rig.why(job).answer().verdict()).isEqualTo(Verdict.LATER);
        assertThat(rig.why(job).barrier().orElseThrow().detail())
                .startsWith("it fits now only across sites");
        rig.end(blocker);
        assertThat(rig.hostsOf(job)).containsExactly("b", "c");
        rig.end(job);
        rig.define(restrictedTo(Permissions.MULTISITE));
        assertThat(rig.hostsOf(rig.submit(batch(10, hosts(3))))).hasSize(3);
    }

    @Test
    void aLeaseOfAnyGpuGetsAPermittedOne() {
        rig = new Rig(cards("a", "A30", "T4"));
        rig.define(restrictedTo("Component.GPU_T4"));
        rig.book("first", rig.at(0, 10), gpus(1));
        rig.book("second", rig.within(10, 100), gpus(1));
        assertThat(devicesOf(rig.slot("first")))
                .containsExactly("a:gpu1")
                .isEqualTo(devicesOf(rig.slot("second")));
    }

    @Test
    void aJobInAnothersLeaseIsNotBoundByItsOwnProject() {
        rig.define(restrictedTo());
        rig.send(
                new Input.CreateLease(
                        OTHER,
                        new LeaseSpec(
                                "theirs",
                                List.of(LeasePart.of(Request.of(gpus(1)))),
                                rig.at(0, 60),
                                false,
                                false,
                                Set.of(USER.name()),
                                Map.of())));
        assertThat(devicesOf(rig.job(rig.submit(inLease("theirs", gpus(1))))))
                .containsExactly("a:gpu0");
    }

    @Test
    void aRefusalSuggestsTheModelThatIsPermitted() {
        Host host = cards("a", "A30", "A30", "A30", "T4", "T4");
        rig =
                new Rig(
                        host.withHardware(
                                host.hardware().toBuilder()
                                        .link("gpu2", "gpu3", Link.PIX)
                                        .link("gpu3", "gpu4", Link.PIX)
                                        .build()));
        rig.define(restrictedTo("Component.GPU_T4"));
        Allocator.Assessment refused = rig.assess(batch(10, gpus(3)));
        assertThat(refused.barrier().orElseThrow().reason()).isEqualTo(Refusal.PERMISSION);
        assertThat(refused.answer().explanation().orElseThrow().suggestions())
                .extracting(suggestion -> suggestion.request().shape(), Suggestion::verdict)
                .containsExactly(tuple(Request.of(gpus(2)).shape(), Verdict.NOW));
    }

    @ParameterizedTest
    @CsvSource({
        "slice.multisite, true",
        "VM.NoLimit, true",
        "COMPONENT.NVME, true",
        "Component.GPU_A30, true",
        "Component.GPU_, false",
        "Component.GPUs, false",
        "Component.TPU, false",
        "VM.NoLimit_CPU, false"
    })
    void theWordsAreFabricsInAnyCase(String word, boolean known) {
        assertThat(Permissions.isKnown(word)).isEqualTo(known);
    }
}
