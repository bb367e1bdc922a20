package dev.berth.kubernetes;

import com.google.protobuf.ByteString;

import dev.berth.controller.Desk;
import dev.berth.controller.Platform;
import dev.berth.controller.store.Registry;
import dev.berth.kubernetes.claims.CelPredicates;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.scheduler.Action;
import dev.berth.scheduler.Event;

import io.fabric8.kubernetes.client.KubernetesClient;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** A Kubernetes cluster as a controller's platform. */
public final class Bridge implements Platform {
    private static final Duration TIME_TO_LIST = Duration.ofSeconds(20);
    private static final String REGISTRY_KIND = "kubernetes";
    private static final String INSTANCE = "instance";

    private final Target target;
    private volatile @Nullable Switchboard switchboard;

    private Bridge(Target target) {
        this.target = target;
    }

    public static Platform of(Target target) {
        return new Bridge(target);
    }

    @Override
    public DevicePredicates predicates(DevicePredicates others) {
        return CelPredicates.over(others);
    }

    @Override
    public void start(Desk desk) {
        KubernetesClient client = target.connect();
        Thread.ofPlatform()
                .daemon()
                .start(() -> Rehearsal.run(client.getKubernetesSerialization()));
        Registry registry = desk.registry();
        var _ =
                registry.putIfAbsent(
                        REGISTRY_KIND,
                        INSTANCE,
                        ByteString.copyFromUtf8(UUID.randomUUID().toString().substring(0, 8)));
        Switchboard started =
                new Switchboard(
                        desk,
                        client,
                        target.nodeSelector(),
                        registry.get(REGISTRY_KIND, INSTANCE).orElseThrow().toStringUtf8());
        switchboard = started;
        started.start()
                .copy()
                .completeOnTimeout(null, TIME_TO_LIST.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    @Override
    public void committed(Event event) {
        Optional.ofNullable(switchboard).ifPresent(started -> started.committed(event));
    }

    /** Launches and stops follow from the committed state, so only passing words are left. */
    @Override
    public void perform(Action action) {
        Optional.ofNullable(switchboard)
                .flatMap(started -> started.run(action.step().id()))
                .ifPresent(
                        run -> {
                            switch (action) {
                                case Action.Say say -> run.say(say.text());
                                case Action.Signal signal ->
                                        run.say(
                                                "signal "
                                                        + signal.signal()
                                                        + " was not sent: Kubernetes cannot signal"
                                                        + " a pod");
                                case Action.Launch _, Action.Stop _ -> {}
                            }
                        });
    }

    @Override
    public void close() {
        Optional.ofNullable(switchboard).ifPresent(Switchboard::close);
    }
}
