package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Network namespaces on one bridge, which is in a namespace too. They have no names, and last only
 * as long as their holders' input stays open, so nothing is left however a test ends.
 */
final class Network implements AutoCloseable {
    static final String HUB = "hub";

    private final Lab lab;
    private final Map<String, Process> holders = new LinkedHashMap<>();

    Network(Lab lab, List<String> hosts) throws IOException {
        this.lab = lab;
        hold(HUB);
        // Without an address of its own a bridge takes a port's, and changes it when that port
        // leaves.
        lab.output(
                in(
                        HUB,
                        "sh -ec 'ip link add switch address 02:00:00:00:00:01 type bridge; ip"
                                + " address add "
                                + address(HUB)
                                + "/24 dev switch; ip link set switch up; ip link set lo up'"));
        for (String host : hosts) {
            hold(host);
            lab.output(
                    in(
                            HUB,
                            "sh -ec 'ip link add "
                                    + host
                                    + " type veth peer name wire netns "
                                    + holders.get(host).pid()
                                    + "; ip link set "
                                    + host
                                    + " master switch up'"));
            lab.output(
                    in(
                            host,
                            "sh -ec 'ip address add "
                                    + address(host)
                                    + "/24 dev wire; ip link set wire up; ip link set lo up'"));
        }
    }

    private void hold(String name) throws IOException {
        Process holder =
                new ProcessBuilder("unshare", "--net", "sh", "-c", "echo; exec cat").start();
        assertThat(holder.getInputStream().read()).isEqualTo('\n');
        holders.put(name, holder);
    }

    String address(String host) {
        return "10.74.19." + (List.copyOf(holders.keySet()).indexOf(host) + 1);
    }

    List<String> entry(String host) {
        return List.of("nsenter", "--net", "--target", Long.toString(holders.get(host).pid()));
    }

    String in(String host, String command) {
        return String.join(" ", entry(host)) + " " + command;
    }

    /** Its link stays up and its packets vanish, so that nobody is told. */
    void cutOff(String host) {
        lab.output(in(HUB, "ip link set " + host + " nomaster"));
    }

    void reconnect(String host) {
        lab.output(in(HUB, "ip link set " + host + " master switch"));
    }

    @Override
    public void close() {
        holders.values().forEach(Process::destroy);
    }
}
