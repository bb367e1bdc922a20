package dev.berth.bench;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A refusal with its conflict and suggestions, on 1,000 hosts that are each busy in their own way.
 * Each is made by a new placer, so nothing is cached.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 5, time = 2)
public class ExplanationBenchmark {
    private static final int HOSTS = 1000;
    private static final List<Request> REFUSED =
            Stream.of(
                            "--gpus=9 -c8 --mem=64G",
                            "--gres=gpu:8,nic:8 --cpus-per-gpu=12 --mem=256G",
                            "--gres=gpu:a40:4,nic:1 -c8 --site=east",
                            "--gres=gpu:2,nic:ConnectX-7:1 -c8 --mem=16G --tmp=100G",
                            "--gpus=6 --gpu-link=NV --gres=nic:2 -c120",
                            "-N64 --ntasks-per-node=8 --gpus-per-task=1 -c12"
                                    + " --gres-flags=enforce-binding",
                            "-n6000 --gpus-per-task=1 -c4")
                    .map(RequestFlags::parse)
                    .toList();

    private final ClusterView view = busyCluster();
    private int turn;

    private static ClusterView busyCluster() {
        ClusterView view = ClusterView.empty(Machines.cluster(HOSTS));
        Random random = new Random(1);
        for (HostView host : view.hosts()) {
            view = view.with(Machines.busy(host, 0.5, random));
        }
        return view;
    }

    @Setup
    public void checkThatAllAreRefused() {
        for (Request request : REFUSED) {
            if (new Placer().explain(view, request).explanation().isEmpty()) {
                throw new IllegalStateException(
                        "nothing to explain: " + RequestFlags.print(request));
            }
        }
    }

    @Benchmark
    public Answer thousandHosts() {
        turn = (turn + 1) % REFUSED.size();
        return new Placer().explain(view, REFUSED.get(turn));
    }
}
