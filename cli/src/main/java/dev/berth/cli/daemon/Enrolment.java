package dev.berth.cli.daemon;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.Lifecycle;
import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterFileWriter;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.link.Credentials;
import dev.berth.protocol.link.Dialler;
import dev.berth.protocol.link.Invitation;
import dev.berth.protocol.wire.JoinCall;
import dev.berth.protocol.wire.JoinResult;

import java.io.IOException;
import java.nio.file.Files;
import java.security.KeyPair;
import java.util.List;
import java.util.Optional;

/** Gets a host its certificate, and readies its state folder for a daemon that has joined. */
final class Enrolment {
    private Enrolment() {}

    /** Whether the folder is already that of a host in the invitation's cluster. */
    static boolean belongs(StateFolder home, Invitation invitation) throws IOException {
        return Files.exists(home.membership())
                && Credentials.decode(JoinedSeat.read(home).getCredentials())
                        .pin()
                        .equals(invitation.pin());
    }

    /** Changes nothing but the key on disk unless the controller agrees. */
    static void enrol(StateFolder home, Lifecycle.Joining joining, String machineName)
            throws IOException {
        boolean returns = belongs(home, joining.invitation());
        if (Files.exists(home.database())
                || Files.exists(home.databaseUrl())
                || (Files.exists(home.membership()) && !returns)) {
            throw new CommandFailure(
                    home.path()
                            + " holds another instance's state. Remove it if that is no longer"
                            + " wanted, or set BERTH_HOME to an empty folder");
        }
        String name = joining.name().orElse(returns ? Role.read(home).name() : machineName);
        if (returns && !name.equals(Role.read(home).name())) {
            throw new CommandFailure(
                    "this host joined as "
                            + Role.read(home).name()
                            + ". To rename it, run `berth revoke "
                            + Role.read(home).name()
                            + "` on the controller and remove "
                            + home.path());
        }
        Optional<String> emulated = joining.cluster().map(cluster -> oneHost(cluster, name));
        // The same key again shows that this is the host that the controller already has.
        KeyPair keys =
                returns
                        ? keysOf(Credentials.decode(JoinedSeat.read(home).getCredentials()))
                        : Credentials.newKeys();
        JoinResult result;
        try {
            result =
                    Dialler.join(
                            joining.controllers(),
                            joining.invitation(),
                            JoinCall.newBuilder()
                                    .setName(name)
                                    .setLogin(joining.login())
                                    .setMultiUser(joining.system())
                                    .setPublicKey(
                                            ByteString.copyFrom(keys.getPublic().getEncoded()))
                                    .build());
        } catch (IOException refusal) {
            throw new CommandFailure(String.valueOf(refusal.getMessage()));
        }
        new Role(
                        joining.system(),
                        "",
                        !joining.login(),
                        name,
                        joining.controllers(),
                        KubernetesChoice.NONE)
                .write(home);
        if (emulated.isPresent()) {
            StateFolder.replace(home.cluster(), emulated.get());
        } else {
            Files.deleteIfExists(home.cluster());
        }
        JoinedSeat.write(
                home,
                Credentials.of(keys.getPrivate(), result.getCertificatesList()),
                result.getSite());
    }

    private static KeyPair keysOf(Credentials credentials) {
        return new KeyPair(credentials.chain().getFirst().getPublicKey(), credentials.key());
    }

    private static String oneHost(ClusterView cluster, String name) {
        List<Host> hosts = cluster.cluster().hosts();
        Host host =
                hosts.size() == 1
                        ? hosts.getFirst().withName(name)
                        : hosts.stream()
                                .filter(each -> each.name().equals(name))
                                .findFirst()
                                .orElseThrow(
                                        () ->
                                                new BadInputException(
                                                        "the cluster file has several hosts, and"
                                                                + " none is "
                                                                + name
                                                                + "; choose one with --name"));
        return ClusterFileWriter.write(ClusterView.empty(Cluster.of(List.of(host))));
    }
}
