package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One control plane and one Berth for many tests. Berth has only the rights that we ship. Each test
 * starts with no nodes, and fails if it ends with a device given twice or anything of Berth's left.
 */
final class Kube implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    static final String JOBS = "berth-jobs";
    static final String IMAGE = "registry.example.com/train:1";

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    final Lab lab = new Lab();
    ControlPlane plane;
    KubernetesClient client;
    FakeKubelet kubelet;
    FaultyProxy proxy;

    private final Deque<AutoCloseable> started = new ArrayDeque<>();

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        if (isNested(context)) {
            return;
        }
        lab.beforeEach(context);

        plane = kept(new ControlPlane(lab.folder().resolve("plane")));
        client = plane.administrator();
        kubelet = kept(new FakeKubelet(client, plane.tls()));
        proxy = kept(new FaultyProxy(plane.tls(), plane.port()));
        create(Files.readString(Lab.CHECKOUT.resolve("packaging/kubernetes/access.yaml")));
        create(Manifests.CLASSES);
        for (String namespace : List.of("default", JOBS)) {
            await(
                    "a service account",
                    () ->
                            client.serviceAccounts()
                                            .inNamespace(namespace)
                                            .withName("default")
                                            .get()
                                    != null);
        }
        lab.write("kubeconfig", plane.kubeconfig(proxy.port(), JOBS));
        lab.output("berth up --kubeconfig=kubeconfig --node-selector='!elsewhere'");
    }

    private <T extends AutoCloseable> T kept(T part) {
        started.push(part);
        return part;
    }

    private static boolean isNested(ExtensionContext context) {
        return context.getRequiredTestClass().isMemberClass();
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        if (isNested(context)) {
            return;
        }

        lab.keep("home*/daemon.log plane/*.log", "kubernetes-run");
        lab.afterEach(context);
        while (!started.isEmpty()) {
            started.pop().close();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        proxy.mend();
        try {
            assertThat(allocatedDevices()).doesNotHaveDuplicates();
            if (context.getExecutionException().isEmpty()) {
                awaitNothingOfBatchJobs();
            }
        } finally {
            clear();
        }
    }

    private void clear() {
        lab.output("berth up");
        client.pods().withGracePeriod(0).delete();
        client.pods().inNamespace(JOBS).withGracePeriod(0).delete();
        // A claim goes only once its allocation and finalizer have.
        client.resources(ResourceClaim.class).delete();
        await("every claim to go", () -> claims().isEmpty());
        awaitShell("[ -z \"$(squeue -h)\" ]");
        client.resources(ResourceSlice.class).delete();
        client.nodes().delete();
        awaitShell("[ -z \"$(sinfo -hN -p kubernetes)\" ]");
    }

    void awaitNothingOfBatchJobs() {
        await(
                "Berth's pods, claims and secrets to go",
                () ->
                        client.pods().inNamespace(JOBS).list().getItems().isEmpty()
                                && client.resources(ResourceClaim.class)
                                        .inNamespace(JOBS)
                                        .list()
                                        .getItems()
                                        .isEmpty()
                                && client.secrets().inNamespace(JOBS).list().getItems().isEmpty());
    }

    static void await(String what, BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.getAsBoolean()) {
            assertThat(Instant.now()).as("waiting for %s", what).isBefore(deadline);
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(40));
        }
    }

    void awaitShell(String condition) {
        await(condition, () -> lab.run(condition).status() == 0);
    }

    void create(String... manifests) {
        read(String.join("", manifests)).forEach(object -> client.resource(object).create());
    }

    List<HasMetadata> read(String manifests) {
        return client.load(new ByteArrayInputStream(manifests.getBytes(UTF_8))).items();
    }

    /** Merges YAML into an object, or into its status. */
    void patch(Class<? extends HasMetadata> type, String name, String yaml) {
        var object = client.resources(type).withName(name);
        var json = client.getKubernetesSerialization();
        (yaml.startsWith("status") ? object.subresource("status") : object)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        json.asJson(json.unmarshal("---\n" + yaml, Map.class)));
    }

    /** Adds nodes of four H100s and two NICs, and waits until Berth can use them. */
    void addNodes(String... names) {
        for (String name : names) {
            create(
                    Manifests.gpus(name, "NVIDIA H100 80GB HBM3", 4),
                    Manifests.nics(name),
                    Manifests.node(name, "", kubelet.port()));
        }
        awaitVerdict("now", "--nodes=" + names.length + " --gres=gpu:4,nic:2");
    }

    /** Waits until a dry run says now, later or never. */
    void awaitVerdict(String verdict, String flags) {
        await(
                flags + " to fit " + verdict,
                () -> lab.run("berth place -p kubernetes " + flags).output().startsWith(verdict));
    }

    Pod pod(String name) {
        return client.pods().withName(name).get();
    }

    /** The node that the pod gets. */
    String awaitBinding(String pod) {
        await("the binding of " + pod, () -> pod(pod).getSpec().getNodeName() != null);
        return pod(pod).getSpec().getNodeName();
    }

    /** Waits for an event that says why the pod waits, and returns its words. */
    String awaitWaiting(String name, String words) {
        String uid = pod(name).getMetadata().getUid();
        Supplier<Optional<String>> said =
                () ->
                        client
                                .v1()
                                .events()
                                .withField("involvedObject.uid", uid)
                                .withField("reason", "FailedScheduling")
                                .list()
                                .getItems()
                                .stream()
                                .map(Event::getMessage)
                                .filter(message -> message.contains(words))
                                .findAny();
        await("an event of " + name + " with: " + words, () -> said.get().isPresent());
        assertThat(pod(name).getSpec().getNodeName()).isNull();
        return said.get().orElseThrow();
    }

    /** The id of the job that stands for a pod. */
    String jobOf(String pod) {
        String query = "squeue -h -o %i -n " + pod;
        awaitShell("[ -n \"$(" + query + ")\" ]");
        return lab.output(query);
    }

    String submit(String flags) {
        return lab.submit("-p kubernetes --container-image=" + IMAGE + " --wrap=train " + flags);
    }

    /**
     * Waits until batch jobs have this many bound pods, and returns them in the order of their
     * nodes.
     */
    List<Pod> awaitBatchPods(int count) {
        Supplier<List<Pod>> bound =
                () ->
                        client
                                .pods()
                                .inNamespace(JOBS)
                                .withoutField("spec.nodeName", "")
                                .list()
                                .getItems()
                                .stream()
                                .sorted(Comparator.comparing(pod -> pod.getSpec().getNodeName()))
                                .toList();
        await(count + " bound pods", () -> bound.get().size() == count);
        return bound.get();
    }

    /** What a claim holds, each as NODE/DEVICE. */
    List<String> devices(String claim) {
        return devices(client.resources(ResourceClaim.class).withName(claim).require());
    }

    static List<String> devices(ResourceClaim claim) {
        if (claim.getStatus() == null || claim.getStatus().getAllocation() == null) {
            return List.of();
        }
        return claim.getStatus().getAllocation().getDevices().getResults().stream()
                .map(result -> result.getPool() + "/" + result.getDevice())
                .toList();
    }

    List<String> allocatedDevices() {
        return claims().stream().flatMap(claim -> devices(claim).stream()).toList();
    }

    private List<ResourceClaim> claims() {
        return client.resources(ResourceClaim.class).inAnyNamespace().list().getItems();
    }

    /** Gives GPUs to a new claim, as another scheduler would. */
    void takeElsewhere(String claim, String node, String... gpus) {
        create(Manifests.claim(claim, Manifests.gpuRequest(gpus.length), ""));
        List<String> results =
                Stream.of(gpus)
                        .map(
                                gpu ->
                                        "{request: gpus, driver: gpu.nvidia.com, pool: %s, device: %s}"
                                                .formatted(node, gpu))
                        .toList();
        patch(
                ResourceClaim.class,
                claim,
                "status: {allocation: {devices: {results: " + results + "}}}");
    }

    void deleteClaim(String claim) {
        client.resources(ResourceClaim.class).withName(claim).delete();
    }
}
