package dev.berth.bench;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** One decision on one host. The placer has no cache. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 10, time = 2)
@Measurement(iterations = 5, time = 1)
public class DecisionBenchmark {
    private static final int QUESTIONS = 2048;

    /** N stands for a number of GPUs, from one to all. */
    private static final List<String> MIX =
            List.of(
                    "--gpus=N",
                    "--gpus=N -c16 --mem=64G",
                    "--gres=gpu:N,nic:1 -c8",
                    "--gres=gpu:N,nic:N --cpus-per-gpu=8 --mem-per-gpu=64G",
                    "--gres=gpu:N,nic:N --nic-link=PIX",
                    "--gres=gpu:N,nic:2 --gres-flags=enforce-binding",
                    "-nN --gpus-per-task=1 -c8",
                    "-nN --gpus-per-task=1 -c6 --gres=nic:2 --gres-flags=enforce-binding",
                    "--gpus=N --ntasks-per-gpu=2 -c3",
                    "--gpus=N --gpu-link=best",
                    "--gpus=N --gpu-link=NV --cpus-per-gpu=4",
                    "--gpus=N --same-gpu-model --gpu-mem=40G",
                    "--gpus='h100:N|a100:N' -n4 --ntasks-per-socket=2 -c4",
                    "-n2 --gpus-per-task=2 -c12 --mem-per-cpu=2G",
                    "--gpu-share=10G -c2",
                    "-nN -c4 --mem=32G");

    private static final List<String> TOO_MANY =
            List.of(
                    "--gpus=N",
                    "--gres=gpu:4,nic:N --nic-link=PIX",
                    "-nN --gpus-per-task=1 --gres-flags=enforce-binding");

    /** How many GPUs the host has. It has as many NICs. */
    @Param({"8", "16"})
    public int gpus;

    private final List<Question> mix = new ArrayList<>();
    private final List<Question> tooMany = new ArrayList<>();
    private final Placer placer = new Placer(DevicePredicates.NONE, 0);
    private int turn;

    private record Question(ClusterView view, Request request) {}

    @Setup
    public void prepare() {
        Random random = new Random(1);
        List<ClusterView> hosts = new ArrayList<>();
        for (Machines.Wiring wiring : Machines.Wiring.values()) {
            Host host = Host.of("host", Machines.hardware(gpus, wiring));
            hosts.add(ClusterView.empty(Cluster.of(List.of(host))));
        }
        for (int i = 0; i < QUESTIONS; i++) {
            ClusterView empty = hosts.get(random.nextInt(hosts.size()));
            ClusterView view =
                    empty.with(Machines.busy(empty.host("host"), random.nextInt(3) / 5.0, random));
            mix.add(new Question(view, request(MIX, i, 1 + random.nextInt(gpus))));
            tooMany.add(new Question(view, request(TOO_MANY, i, gpus + 1)));
        }
    }

    private static Request request(List<String> forms, int turn, int count) {
        return RequestFlags.parse(forms.get(turn % forms.size()).replaceAll("N\\b", "" + count));
    }

    @Benchmark
    public Decision mixedRequests() {
        return decide(mix);
    }

    @Benchmark
    public Decision oneDeviceTooMany() {
        return decide(tooMany);
    }

    private Decision decide(List<Question> questions) {
        turn = (turn + 1) % QUESTIONS;
        Question question = questions.get(turn);
        return placer.place(question.view(), question.request());
    }
}
