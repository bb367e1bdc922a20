package dev.berth.cli.slurm;

import dev.berth.formats.text.HostLists;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.ControllerException;

import java.util.List;
import java.util.Optional;

/** {@code scontrol update NodeName=HOSTS State=STATE Reason=TEXT}. */
final class NodeUpdate {
    static final Keyword SUBJECT = new Keyword("NodeName", 3);

    private static final Keyword STATE = new Keyword("State", 1);
    private static final Keyword REASON = new Keyword("Reason", 1);
    private static final List<Keyword> OUT =
            List.of(new Keyword("DRAIN", 3), new Keyword("DOWN", 4), new Keyword("FAIL", 3));
    private static final List<Keyword> BACK =
            List.of(new Keyword("RESUME", 3), new Keyword("UNDRAIN", 3), new Keyword("IDLE", 4));

    private NodeUpdate() {}

    static void run(ControllerClient controller, List<Assignment> assignments) {
        List<String> hosts = List.of();
        Optional<Boolean> drains = Optional.empty();
        Optional<String> reason = Optional.empty();
        for (Assignment assignment : assignments) {
            if (SUBJECT.matches(assignment.key())) {
                hosts = HostLists.expand(assignment.value());
            } else if (STATE.matches(assignment.key())) {
                drains = Optional.of(drains(assignment));
            } else if (REASON.matches(assignment.key())) {
                reason =
                        Optional.of(assignment.value().replaceFirst("(?s)^\"(.*)\"$", "$1"))
                                .filter(text -> !text.isBlank());
            } else {
                throw Complaint.unsupported(
                        assignment.text(),
                        "a node's State and Reason; the rest is in the cluster file");
            }
        }
        if (drains.isEmpty() && reason.isEmpty()) {
            throw new Complaint("No changes specified");
        }
        if (drains.orElse(false) && reason.isEmpty()) {
            throw new Complaint(
                    "You must specify a reason when DOWNING or DRAINING a node. Request denied");
        }
        ClusterView cluster = controller.cluster();
        if (hosts.equals(List.of("ALL"))) {
            hosts = cluster.hosts().stream().map(HostView::name).toList();
        }
        if (hosts.isEmpty() || !hosts.stream().allMatch(cluster::contains)) {
            throw new Complaint("slurm_update error: Invalid node name specified");
        }
        // A reason alone rewords a drain, and must not start one.
        if (drains.isEmpty() && hosts.stream().anyMatch(host -> cluster.host(host).isInService())) {
            throw new Complaint(
                    "slurm_update error: Invalid node state specified\n"
                            + "Only a drained node has a reason; add State=DRAIN.");
        }
        try {
            controller.hosts().drain(hosts, "", drains.orElse(true) ? reason : Optional.empty());
        } catch (ControllerException failure) {
            throw failure.isDenial()
                    ? new Complaint("slurm_update error: Invalid user id\n" + failure.getMessage())
                    : failure;
        }
    }

    private static boolean drains(Assignment state) {
        boolean out = OUT.stream().anyMatch(word -> word.matches(state.value()));
        if (!out && BACK.stream().noneMatch(word -> word.matches(state.value()))) {
            throw new Complaint(
                    Complaint.invalidInput(state.text()).getMessage()
                            + "\nValid states are: DOWN DRAIN FAIL IDLE RESUME UNDRAIN");
        }
        return out;
    }
}
