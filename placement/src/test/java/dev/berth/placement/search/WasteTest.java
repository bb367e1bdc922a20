package dev.berth.placement.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;

import org.junit.jupiter.api.Test;

import java.util.List;

/** The sums in docs/packing.md, worked by hand. */
class WasteTest {
    private static final double PLENTY = Double.POSITIVE_INFINITY;

    /** Two linked pairs of cards, a small and a large, with 2 CPUs and 2,000 MiB for each card. */
    private static Waste after(Requirement... arrival) {
        Hardware.Builder hardware = Hardware.builder().cores(1, 8, 1).memoryMib(8000);
        for (int i = 0; i < 4; i++) {
            hardware.device(
                    Device.builder("gpu" + i, Device.GPU)
                            .model(i < 2 ? "small" : "large")
                            .memoryMib(i < 2 ? 10 : 40)
                            .build());
        }
        hardware.link("gpu0", "gpu1", Link.PIX).link("gpu2", "gpu3", Link.PIX);
        ClusterView view =
                ClusterView.empty(Cluster.of(List.of(Host.of("a", hardware.build()))))
                        .learn(Request.of(arrival));
        DevicePredicates byModel =
                (language, text) ->
                        language.equals("model")
                                ? new DevicePredicates.Accepted(
                                        card -> card.model().equals(text), false)
                                : new DevicePredicates.Rejected("unknown");
        return new Wastes(byModel, 0).on(view.index().kind(0), view.recentShapes().histogram());
    }

    private static double[] free(double... cards) {
        return cards;
    }

    /** The mean of what is out of reach of the arrival and of the two assumed shapes. */
    private static double mean(double weight, double ofArrival, double ofOneGpu, double ofAll) {
        return (weight * ofArrival + 1.01 * (ofOneGpu + ofAll)) / (weight + 2.02);
    }

    private static void same(double actual, double expected) {
        assertThat(actual).isCloseTo(expected, within(1e-9));
    }

    private static Devices gpus(int count) {
        return Devices.gpus(Devices.Scope.JOB, count);
    }

    @Test
    void beforeAnyJobOneGpuAndTheWholeHostAreAssumed() {
        same(after().of(free(1, 1, 1, 1), 8, 8000), 0);
        same(after().of(free(1, 1, 1, 0), 8, 8000), (0 + 3) / 2.0);
        same(after().of(free(1, 0.5, 0, 0), 8, 8000), (0.5 + 1.5) / 2);
    }

    @Test
    void halfOfWhatCannotBeFedIsWasted() {
        same(after().of(free(1, 1, 1, 1), 2, 8000), 3 / 2.0);
        same(after().of(free(1, 1, 1, 1), 8, 2000), 3 / 2.0);
        // The arrival feeds two GPUs on 6 CPUs, and the assumed shape one on 2.
        same(
                after(gpus(2), new Count(Quantity.CPUS_PER_TASK, 6))
                        .of(free(1, 1, 1, 1), 6, PLENTY),
                (4 - 6 * (2 + 1.01) / (6 + 2 * 1.01)) / 2);
    }

    @Test
    void allIsOutOfReachOfAJobWhoseCpusOrMemoryDoNotFit() {
        same(after().of(free(1, 1, 1, 1), 1, 8000), (4 + 0) / 2.0 + 3.5 / 2);
        same(after().of(free(1, 1, 1, 1), 8, 1000), (4 + 0) / 2.0 + 3.5 / 2);
    }

    @Test
    void gpusThatWouldBeGivenBadlyLinkedCountTwice() {
        same(after(gpus(2)).of(free(1, 1, 0, 0), PLENTY, PLENTY), mean(1, 0, 0, 2));
        same(after(gpus(2)).of(free(1, 1, 1, 0), PLENTY, PLENTY), mean(1, 1, 0, 3));
        same(after(gpus(2)).of(free(1, 0, 1, 0), PLENTY, PLENTY), mean(1, 4, 0, 2));
        same(after(gpus(3)).of(free(1, 1, 1, 0), PLENTY, PLENTY), mean(1, 0, 0, 3));
    }

    @Test
    void cardsThatAJobRefusesAreOutOfItsReach() {
        double[] cards = free(1, 1, 1, 0);
        for (Requirement large :
                List.of(
                        new Count(Quantity.GPU_MEMORY, 40),
                        new DeviceFilter(Device.GPU, "model", "large"))) {
            same(after(gpus(1), large).of(cards, PLENTY, PLENTY), mean(1, 2, 0, 3));
        }
        same(
                after(Devices.of(Devices.Scope.JOB, Device.GPU, "small", 2))
                        .of(cards, PLENTY, PLENTY),
                mean(1, 1, 0, 3));
        same(after(gpus(5)).of(cards, PLENTY, PLENTY), mean(1, 3, 0, 3));
        same(
                after(gpus(1), new DeviceFilter(Device.GPU, "other", "")).of(cards, PLENTY, PLENTY),
                mean(1, 3, 0, 3));
    }

    @Test
    void aShareWeighsAsOftenAsItFitsUpToTwentyAndCannotUseSlivers() {
        double[] cards = free(1, 0.25, 0.2, 0.005);
        same(
                after(new Share(Share.Unit.MILLIONTHS, 250_000, "")).of(cards, PLENTY, PLENTY),
                mean(4, 0.205, 0.455, 1.455));
        same(
                after(new Share(Share.Unit.MILLIONTHS, 10_000, "")).of(cards, PLENTY, PLENTY),
                mean(20, 0.005, 0.455, 1.455));
        same(
                after(new Share(Share.Unit.MIB, 20, "")).of(free(1, 0, 0.5, 0.25), PLENTY, PLENTY),
                mean(2, 1.25, 0.75, 1.75));
    }
}
