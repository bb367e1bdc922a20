package dev.berth.placement.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Hardware may be just as large as the manual says, and no larger. */
class LimitsTest {
    private static final long EXBIBYTE = 1024L * 1024 * 1024 * 1024;

    private static void refused(String words, ThrowingCallable making) {
        assertThatIllegalArgumentException().isThrownBy(making).withMessageContaining(words);
    }

    private static Hardware with(String kind, int count) {
        return Hardware.builder()
                .devices(
                        IntStream.range(0, count)
                                .mapToObj(i -> Device.builder(kind + i, kind).build())
                                .toList())
                .build();
    }

    @Test
    void aHostHasSoManyCpusDevicesAndGpus() {
        assertThat(Hardware.builder().cores(2, 2, 2048).build().cpus().size()).isEqualTo(8192);
        assertThat(with(Device.GPU, 64).devices()).hasSize(64);
        assertThat(with(Device.NIC, 1024).devices()).hasSize(1024);
        refused("at most 8192 CPUs, not 8196", () -> Hardware.builder().cores(2, 2, 2049));
        refused(
                "at most 8192 CPUs, not 8193",
                () ->
                        Hardware.builder()
                                .cores(List.of(new Core(0, 0, IdSet.range(0, 8192))))
                                .build());
        refused("at most 64 GPUs, not 65", () -> with(Device.GPU, 65));
        refused("at most 1024 devices, not 1025", () -> with(Device.NIC, 1025));
    }

    @Test
    void aSizeIsFromNothingToAnExbibyte() {
        Hardware hardware = Hardware.builder().memoryMib(EXBIBYTE).diskMib(0).build();
        assertThat(hardware.memoryMib()).hasValue(EXBIBYTE);
        assertThat(hardware.diskMib()).hasValue(0);
        for (long wrong : new long[] {-1, EXBIBYTE + 1}) {
            refused("memory must be", () -> Hardware.builder().memoryMib(wrong));
            refused("disk must be", () -> Hardware.builder().diskMib(wrong));
            refused("node's memory", () -> new NumaNode(0, wrong));
            refused("memory of a", () -> Device.builder("a", Device.GPU).memoryMib(wrong).build());
        }
    }

    @Test
    void idsAreFromZeroToTheLargest() {
        int largest = IdSet.MAX_ID;
        assertThat(new Core(0, largest, IdSet.of(largest)).cpus()).hasToString("65535");
        assertThat(IdSet.range(largest, largest)).isEqualTo(IdSet.of(largest));
        assertThat(new NumaNode(largest, 0).id()).isEqualTo(largest);
        refused("socket", () -> new Core(-1, 0, IdSet.of(0)));
        for (int wrong : new int[] {-1, largest + 1}) {
            refused("NUMA node", () -> new Core(0, wrong, IdSet.of(0)));
            refused("id must be", () -> new NumaNode(wrong, 0));
            refused("is not between", () -> IdSet.of(wrong));
        }
        BitSet beyond = new BitSet();
        beyond.set(largest + 1);
        refused("is not between", () -> IdSet.copyOf(beyond));
    }

    @Test
    void aCardHasUpToAMillionShards() {
        Device.Builder card = Device.builder("a", Device.GPU);
        assertThat(card.shards(1_000_000).build().shareUnits()).isEqualTo(1_000_000);
        refused("shards of a", () -> card.shards(1_000_001).build());
        refused("shards of a", () -> card.shards(-1).build());
    }

    @Test
    void partsMustMakeSenseTogether() {
        Core core = new Core(0, 1, IdSet.of(3));
        NumaNode node = new NumaNode(0, 1);
        refused("at least one CPU", () -> new Core(0, 0, IdSet.EMPTY));
        refused("at least 1", () -> Hardware.builder().cores(0, 1, 1));
        refused("at least 1", () -> Hardware.builder().cores(1, 0, 1));
        refused("at least 1", () -> Hardware.builder().cores(1, 1, 0));
        refused(
                "CPU 3 is in two cores",
                () -> Hardware.builder().cores(List.of(core, core)).build());
        refused(
                "node 0 is listed twice",
                () -> Hardware.builder().numaNodes(List.of(node, node)).build());
        refused(
                "CPU 3 is on NUMA node 1, which is not listed",
                () -> Hardware.builder().cores(List.of(core)).numaNodes(List.of(node)).build());
        refused("joins a to itself", () -> new DeviceLink("a", "a", Link.PIX));
        refused("a name and a kind", () -> Device.builder(" ", Device.GPU).build());
        refused("a name and a kind", () -> Device.builder("a", "").build());
    }
}
