package dev.berth.placement.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the packing policy learns from the jobs that arrive. */
class RecentShapesTest {
    private static Request gpus(int count) {
        return Request.of(Devices.gpus(Devices.Scope.HOST, count));
    }

    private static RecentShapes after(RecentShapes start, int arrivals, Request request) {
        RecentShapes shapes = start;
        for (int i = 0; i < arrivals; i++) {
            shapes = shapes.plus(request);
        }
        return shapes;
    }

    /** GPUs, CPUs and memory. */
    private static List<Long> onOneHost(Requirement... requirements) {
        Footprint footprint = Footprint.of(Request.of(requirements)).orElseThrow();
        return List.of(footprint.gpus(), footprint.cpus(), footprint.memoryMib());
    }

    @Test
    void aShapeIsWhatTheJobTakesFromOneHost() {
        assertThat(
                        onOneHost(
                                new HostCount(2, 4),
                                Devices.gpus(Devices.Scope.JOB, 7),
                                new Count(Quantity.CPUS_PER_GPU, 3),
                                new Count(Quantity.MEMORY_PER_GPU, 10)))
                .containsExactly(4L, 12L, 40L);
        assertThat(
                        onOneHost(
                                new HostCount(2, 2),
                                new Count(Quantity.TASKS, 6),
                                Devices.gpus(Devices.Scope.TASK, 2),
                                new Count(Quantity.CPUS_PER_TASK, 5),
                                new Count(Quantity.MEMORY_PER_CPU, 10)))
                .containsExactly(6L, 15L, 150L);
        assertThat(
                        onOneHost(
                                Devices.gpus(Devices.Scope.SOCKET, 3),
                                new Count(Quantity.SOCKETS_PER_HOST, 2),
                                new Count(Quantity.TASKS_PER_HOST, 4),
                                new Count(Quantity.MEMORY_PER_HOST, 10)))
                .containsExactly(6L, 4L, 10L);
    }

    @Test
    void aShapeKnowsWhichCardsTheJobAccepts() {
        DeviceFilter fast = new DeviceFilter(Device.GPU, "words", "fast");
        Request request =
                Request.of(
                        selected(Device.NIC, "wide"),
                        selected(Device.GPU, "cool"),
                        fast,
                        new DeviceFilter(Device.NIC, "words", "new"),
                        new Count(Quantity.GPU_MEMORY, 16));
        assertThat(Footprint.of(request).orElseThrow().cards())
                .isEqualTo(
                        new Footprint.Cards(
                                List.of("A100"),
                                List.of(fast, new DeviceFilter(Device.GPU, "words", "cool")),
                                16));
    }

    private static Devices selected(String kind, String predicate) {
        return new Devices(
                Devices.Scope.HOST,
                List.of(
                        new Devices.Alternative(
                                kind,
                                "A100",
                                1,
                                Optional.of(
                                        new Devices.Selection(
                                                kind, "words", List.of(predicate))))));
    }

    @Test
    void jobsWithoutGpusTeachNothing() {
        assertThat(RecentShapes.NONE.plus(Request.EMPTY).plus(gpus(0)).histogram().bars())
                .isEmpty();
    }

    @Test
    void theSixtyFourCommonestShapesAreKept() {
        RecentShapes shapes = after(RecentShapes.NONE, 3, gpus(100));
        for (int count = 1; count <= 90; count++) {
            shapes = shapes.plus(gpus(count));
        }
        assertThat(shapes.histogram().bars())
                .hasSize(64)
                .first()
                .extracting(bar -> bar.footprint().gpus())
                .isEqualTo(100L);
    }

    @Test
    void anArrivalCountsHalfAfterSomeFourteenHundredMore() {
        RecentShapes shapes = after(RecentShapes.NONE.plus(gpus(8)), 1400, gpus(1));
        assertThat(shapes.histogram().bars().getLast().weight()).isCloseTo(0.5, within(0.04));
    }

    @Test
    void arrivalsAreCountedInBatchesThatGrowFromOneTo256() {
        List<Integer> batches = new ArrayList<>();
        RecentShapes shapes = RecentShapes.NONE;
        for (int waiting = 1, arrivals = 0; arrivals < 3000; arrivals++, waiting++) {
            RecentShapes next = shapes.plus(gpus(1));
            if (!next.histogram().equals(shapes.histogram())) {
                batches.add(waiting);
                waiting = 0;
            }
            shapes = next;
        }
        assertThat(batches).isSorted().startsWith(1, 1).endsWith(256, 256);
    }
}
