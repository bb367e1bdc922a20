package dev.berth.agent.pmi;

import dev.berth.formats.text.Texts;

import org.jspecify.annotations.Nullable;

import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Answers the PMI requests of one step's tasks on one host. Not thread-safe, and never blocks.
 *
 * <p>Its state follows from what the tasks have said. After a restart it is told all that again,
 * and how many answers each task has had; those requests take effect and get no second answer.
 */
public final class PmiServer {
    static final int MAX_KEY = 64;
    static final int MAX_VALUE = 1024;
    static final int MAX_UNANSWERED = 64;

    /** What this host's tasks may publish in all, which keeps a fence to one message. */
    static final int MAX_PUBLISHED_BYTES = 2 << 20;

    private static final String SUCCESS = "rc=0";
    private static final String FAILURE = "rc=-1";
    private static final String MAPPING = "PMI_process_mapping";

    /** The tasks, and the step's other hosts. */
    public interface Peers {
        void answer(int rank, String answer);

        void hangUp(int rank, String why);

        /** All of this host's tasks have entered that many fences. */
        void enterFence(int count, Map<String, String> published);

        void abort(String why);
    }

    private static final class Client {
        final int rank;
        final StringBuilder unparsed = new StringBuilder();
        final Deque<PmiRequest> waiting = new ArrayDeque<>();
        int served;
        int fences;
        boolean inFence;
        boolean dismissed;

        Client(int rank) {
            this.rank = rank;
        }
    }

    private final PmiLayout layout;
    private final Peers peers;
    private final Map<Integer, Client> clients = new HashMap<>();
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, String> unshared = new HashMap<>();
    private final Map<String, String> jobAttributes = new HashMap<>();
    private final Map<String, String> hostAttributes = new HashMap<>();
    private int publishedBytes;
    private int fencesEntered;
    private int fencesCompleted;

    public PmiServer(PmiLayout layout, Peers peers) {
        this.layout = layout;
        this.peers = peers;
        layout.localRanks().forEach(rank -> clients.put(rank, new Client(rank)));
        if (!layout.mapping().isEmpty()) {
            values.put(MAPPING, layout.mapping());
            jobAttributes.put(MAPPING, layout.mapping());
        }
        jobAttributes.put("universeSize", Integer.toString(layout.size()));
        hostAttributes.put("localRanksCount", Integer.toString(clients.size()));
        hostAttributes.put("localRanks", layout.localRankList());
    }

    /** Takes more of what a task has said, one character for each byte. */
    public void take(int rank, int answersHad, String bytes) {
        Client client = clients.get(rank);
        if (client == null || client.dismissed) {
            return;
        }
        int attributes = hostAttributes.size();
        client.unparsed.append(bytes);
        try {
            while (!client.dismissed) {
                Optional<PmiRequest> request = PmiRequest.take(client.unparsed);
                if (request.isEmpty()) {
                    break;
                }
                if (client.served < answersHad) {
                    var _ = perform(client, request.get());
                    client.inFence = false;
                    client.served++;
                } else if (client.served + client.waiting.size() - answersHad < MAX_UNANSWERED) {
                    client.waiting.add(request.get());
                    serve(client);
                } else {
                    dismiss(
                            client,
                            "sent "
                                    + MAX_UNANSWERED
                                    + " PMI requests without waiting for an answer");
                }
            }
        } catch (ProtocolException fault) {
            dismiss(client, String.valueOf(fault.getMessage()));
        }
        if (hostAttributes.size() > attributes) {
            clients.values().forEach(this::serve);
        }
    }

    /** Every host has entered that many fences, and the others have published this. */
    public void fenceCompleted(int count, Map<String, String> published) {
        values.putAll(published);
        // A new controller hears of the fences again from the first.
        fencesCompleted = Math.max(fencesCompleted, count);
        clients.values().forEach(this::serve);
    }

    private void serve(Client client) {
        while (!client.dismissed && !client.waiting.isEmpty()) {
            String answer = perform(client, client.waiting.element());
            if (answer == null) {
                return;
            }
            client.waiting.remove();
            client.served++;
            peers.answer(client.rank, answer);
        }
    }

    /** Returns null if there is no answer yet; the request may then be performed again. */
    private @Nullable String perform(Client client, PmiRequest request) {
        String key = request.field("key");
        return switch (request.command()) {
            case "init" ->
                    request.field("pmi_version").equals("1")
                            ? request.answer(
                                    "response_to_init",
                                    SUCCESS,
                                    "pmi_version=1",
                                    "pmi_subversion=1")
                            : request.answer(
                                    "response_to_init",
                                    SUCCESS,
                                    "pmi_version=2",
                                    "pmi_subversion=0");
            case "fullinit" ->
                    request.response(
                            SUCCESS,
                            "pmi-version=2",
                            "pmi-subversion=0",
                            "rank=" + client.rank,
                            "size=" + layout.size(),
                            "appnum=0",
                            "debugged=FALSE",
                            "pmiverbose=FALSE");
            case "get_maxes" ->
                    request.answer(
                            "maxes",
                            SUCCESS,
                            "kvsname_max=256",
                            "keylen_max=" + MAX_KEY,
                            "vallen_max=" + MAX_VALUE);
            case "get_appnum" -> request.answer("appnum", SUCCESS, "appnum=0");
            case "get_universe_size" ->
                    request.answer("universe_size", SUCCESS, "size=" + layout.size());
            case "get_my_kvsname" ->
                    request.answer("my_kvsname", SUCCESS, "kvsname=" + layout.name());
            case "job-getid" -> request.response(SUCCESS, "jobid=" + layout.name());
            case "put", "kvs-put" -> publish(request, values, unshared);
            case "info-putnodeattr" -> publish(request, hostAttributes, hostAttributes);
            case "barrier_in", "kvs-fence" ->
                    fence(client) ? request.answer("barrier_out", SUCCESS) : null;
            // Only after a restart can a task have left a fence that is not complete here.
            case "get", "kvs-get" ->
                    fencesCompleted < client.fences ? null : found(request, values.get(key));
            case "info-getjobattr" -> found(request, jobAttributes.get(key));
            case "info-getnodeattr" ->
                    request.field("wait").equalsIgnoreCase("true")
                                    && !hostAttributes.containsKey(key)
                            ? null
                            : found(request, hostAttributes.get(key));
            case "finalize" -> request.answer("finalize_ack", SUCCESS);
            case "abort" -> {
                abort(client, request);
                yield null;
            }
            case "publish_name", "unpublish_name", "lookup_name" ->
                    refusal(
                            request,
                            request.command().replace("_name", "_result"),
                            "not_supported");
            default -> unsupported(client, request);
        };
    }

    private String publish(
            PmiRequest request, Map<String, String> known, Map<String, String> news) {
        String key = request.field("key");
        String value = request.field("value");
        if (key.isEmpty() || key.length() > MAX_KEY || value.length() > MAX_VALUE) {
            return refusal(request, "put_result", "bad_length_of_key_or_value");
        }
        // Every key counts as a longest one, which also limits how many there are.
        if (publishedBytes + MAX_KEY + value.length() > MAX_PUBLISHED_BYTES) {
            return refusal(request, "put_result", "this_host_has_published_too_much");
        }
        publishedBytes += MAX_KEY + value.length();
        known.put(key, value);
        news.put(key, value);
        return request.answer("put_result", SUCCESS);
    }

    /** Returns whether the task may leave the fence. */
    private boolean fence(Client client) {
        if (!client.inFence) {
            client.fences++;
            int byAll = Integer.MAX_VALUE;
            for (Client other : clients.values()) {
                byAll = Math.min(byAll, other.fences);
            }
            if (byAll > fencesEntered) {
                fencesEntered = byAll;
                peers.enterFence(byAll, Map.copyOf(unshared));
                unshared.clear();
            }
        }
        client.inFence = fencesCompleted < client.fences;
        return !client.inFence;
    }

    private static String found(PmiRequest request, @Nullable String value) {
        if (request.isLine()) {
            return value == null
                    ? refusal(request, "get_result", "key_not_found")
                    : request.answer("get_result", SUCCESS, "value=" + value);
        }
        return value == null
                ? request.response(SUCCESS, "found=FALSE")
                : request.response(SUCCESS, "found=TRUE", "value=" + value);
    }

    private static String refusal(PmiRequest request, String lineCommand, String why) {
        return request.answer(lineCommand, FAILURE, (request.isLine() ? "msg=" : "errmsg=") + why);
    }

    private void abort(Client client, PmiRequest request) {
        client.dismissed = true;
        String code = request.field("exitcode");
        String message = request.field("msg");
        peers.abort(
                "task "
                        + client.rank
                        + " aborted step "
                        + layout.name()
                        + (code.isEmpty() ? "" : " with code " + Texts.printable(code))
                        + (message.isEmpty() ? "" : ": " + Texts.printable(message)));
    }

    /** Version 1 has no way to refuse a request that is unknown. */
    private @Nullable String unsupported(Client client, PmiRequest request) {
        if (!request.isLine()) {
            return refusal(request, "", "not_supported");
        }
        dismiss(
                client,
                "asked PMI for '"
                        + Texts.printable(request.command())
                        + "', which srun does not offer; start the program with mpiexec");
        return null;
    }

    private void dismiss(Client client, String why) {
        client.dismissed = true;
        peers.hangUp(client.rank, "task " + client.rank + " " + why);
    }
}
