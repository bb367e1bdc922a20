package dev.berth.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.protobuf.ByteString;
import com.sun.security.auth.module.UnixSystem;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.request.Request;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import io.grpc.Channel;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Batch jobs of 1 to 16 GPUs from 20 users, each with a name and an argument of its own. */
final class JobMix {
    private static final int USERS = 20;
    private static final Duration LIMIT = Duration.ofHours(4);
    private static final Streams STREAMS =
            new Streams("/dev/null", "slurm-%j.out", "", false, false);
    private static final ByteString SCRIPT =
            ByteString.copyFromUtf8("#!/bin/sh\nexec python train.py \"$@\"\n");

    /** About 2 KB, as a login shell's is. */
    private static final Map<String, String> ENVIRONMENT =
            IntStream.range(0, 40)
                    .boxed()
                    .collect(Collectors.toMap(number -> "VARIABLE_" + number, _ -> "x".repeat(40)));

    private final List<Request> requests = new ArrayList<>();
    private final UnixSystem self = new UnixSystem();
    private final Random random = new Random(1);
    private long made;

    /** What one call submits. Each job gets a record and an id of its own. */
    record Batch(User user, List<ControllerClient.Submission> jobs) {
        void submit(Channel channel) {
            ControllerClient.Admission answer =
                    new ControllerClient(channel, user).submitTogether(jobs);
            checkState(answer instanceof ControllerClient.Admission.Accepted, "%s", answer);
        }
    }

    JobMix() {
        add(50, "--gres=gpu:1");
        add(20, "--gres=gpu:2");
        add(15, "--gres=gpu:4,nic:1");
        add(13, "--gres=gpu:8");
        add(2, "--nodes=2 --gres=gpu:8,nic:2");
    }

    private void add(int percent, String flags) {
        requests.addAll(Collections.nCopies(percent, request(flags)));
    }

    private static Request request(String flags) {
        return RequestFlags.parse(flags + " --cpus-per-gpu=8 --mem-per-gpu=64G");
    }

    /** A personal instance serves one uid, but shares fairly between names. */
    User user(int number) {
        return new User(self.getUid(), self.getGid(), "user" + number);
    }

    Batch next(int size) {
        return batch(size, () -> requests.get(random.nextInt(requests.size())));
    }

    Batch wholeHosts(int size) {
        Request whole = request("--gres=gpu:8");
        return batch(size, () -> whole);
    }

    private Batch batch(int size, Supplier<Request> request) {
        User user = user(random.nextInt(USERS));
        List<ControllerClient.Submission> jobs = new ArrayList<>();
        while (jobs.size() < size) {
            made++;
            Program program =
                    new Program(
                            List.of("train.sh", "--seed=" + made),
                            "",
                            "",
                            "/home/" + user.name(),
                            18,
                            STREAMS,
                            false);
            jobs.add(
                    new ControllerClient.Submission(
                            new JobSpec(
                                    "train-" + made,
                                    request.get(),
                                    Optional.of(LIMIT),
                                    program,
                                    Map.of()),
                            SCRIPT,
                            ENVIRONMENT));
        }
        return new Batch(user, jobs);
    }
}
