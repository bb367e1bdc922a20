package dev.berth.kubernetes.claims;

import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Devices.Alternative;
import dev.berth.placement.request.Requirement.Devices.Scope;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Turns a pod's claims into clauses for the placer. */
public final class ClaimRequests {
    private final Claims claims;
    private final Collection<Device> known;

    private ClaimRequests(Claims claims, Collection<Device> known) {
        this.claims = claims;
        boolean readsIdentity =
                claims.agreements().stream()
                                .anyMatch(
                                        agreement ->
                                                agreement
                                                        .attribute()
                                                        .startsWith(Device.IDENTITY_PREFIX))
                        || claims.requests().stream()
                                .flatMap(List::stream)
                                .flatMap(option -> option.selection().predicates().stream())
                                .anyMatch(text -> Selector.of(text).readsIdentity());
        this.known =
                readsIdentity || claims.requests().isEmpty()
                        ? known
                        : known.stream().map(Device::anonymous).distinct().toList();
    }

    /**
     * The same claims, classes and devices always give the same answer.
     *
     * @param known the cluster's devices as {@link Devices#read} gave them, identities included.
     *     They say what kind of device a request is for, and whether its selectors can be
     *     evaluated.
     */
    public static Wanted read(
            List<ResourceClaim> unallocated,
            Map<String, DeviceClass> classes,
            Collection<Device> known) {
        try {
            return new Wanted.Clauses(
                    new ClaimRequests(new Claims(unallocated, classes), known).clauses());
        } catch (Claims.Refused refused) {
            return new Wanted.Unmet(refused.reason());
        }
    }

    private List<Clause> clauses() throws Claims.Refused {
        List<Requirement> requirements = new ArrayList<>();
        for (List<Claims.Option> options : claims.requests()) {
            requirements.add(devices(options));
        }
        requirements.addAll(claims.agreements());
        return requirements.stream()
                .map(requirement -> new Clause(requirement, Origin.user("")))
                .toList();
    }

    /** A subrequest that nothing in the cluster matches is passed over. */
    private Requirement devices(List<Claims.Option> options) throws Claims.Refused {
        List<Alternative> alternatives = new ArrayList<>();
        List<String> misses = new ArrayList<>();
        SortedSet<String> kinds = new TreeSet<>();
        for (Claims.Option option : options) {
            List<Device> matching = matching(option, misses);
            matching.forEach(device -> kinds.add(device.kind()));
            if (kinds.size() > 1) {
                throw new Claims.Refused(
                        Claims.describe(option.selection().name())
                                + " would take devices of several kinds ("
                                + String.join(", ", kinds)
                                + "), which Berth does not support; narrow it to one with a class"
                                + " or a selector");
            }
            if (!matching.isEmpty()) {
                alternatives.add(option.ofKind(kinds.first()));
            }
        }
        if (alternatives.isEmpty()) {
            throw new Claims.Refused(String.join("; ", misses));
        }
        return new Requirement.Devices(Scope.HOST, alternatives);
    }

    /** The devices that could serve an option. If there are none, the reason is added. */
    private List<Device> matching(Claims.Option option, List<String> misses) throws Claims.Refused {
        String request = Claims.describe(option.selection().name());
        String deviceClass =
                "DeviceClass " + Texts.quote(option.deviceClass().getMetadata().getName());
        int ofClass = Claims.selectorsOf(option.deviceClass()).size();
        List<String> selectors = option.selection().predicates();
        List<Device> left = List.copyOf(known);
        String miss = request + " finds no device in the cluster";
        for (int i = 0; i < selectors.size() && !left.isEmpty(); i++) {
            String selector =
                    i < ofClass
                            ? "selector " + (i + 1) + " of " + deviceClass
                            : "selector " + (i - ofClass + 1) + " of " + request;
            left = passing(left, Selector.of(selectors.get(i)), selector);
            miss =
                    i < ofClass
                            ? "no device in the cluster is of "
                                    + deviceClass
                                    + ", which "
                                    + request
                                    + " names"
                            : "no device of " + deviceClass + " passes " + selector;
        }
        for (Agreement agreement : claims.agreements()) {
            if (!left.isEmpty() && agreement.selections().contains(option.selection().name())) {
                String attribute =
                        Texts.printable(agreement.attribute().replace(Device.IDENTITY_PREFIX, ""));
                if (left.stream()
                        .anyMatch(
                                device ->
                                        Published.UNREAD.equals(
                                                device.attributes().get(agreement.attribute())))) {
                    throw new Claims.Refused(
                            request
                                    + " must match on "
                                    + attribute
                                    + ", which is a list; Berth does not support that");
                }
                left =
                        left.stream()
                                .filter(
                                        device ->
                                                device.attribute(agreement.attribute()).isPresent())
                                .toList();
                miss =
                        "no device for "
                                + request
                                + " has the attribute "
                                + attribute
                                + ", which matchAttribute names";
            }
        }
        if (left.isEmpty()) {
            misses.add(miss);
        }
        return left;
    }

    /** As in Kubernetes, a selector that fails on one device fails the claim. */
    private static List<Device> passing(List<Device> devices, Selector selector, String name)
            throws Claims.Refused {
        List<Device> passing = new ArrayList<>();
        SortedSet<String> faults = new TreeSet<>();
        for (Device device : devices) {
            Selector.Answer answer = selector.answer(device);
            answer.fault().ifPresent(fault -> faults.add(device.name() + ": " + fault));
            if (answer.matches()) {
                passing.add(device);
            }
        }
        if (!faults.isEmpty()) {
            throw new Claims.Refused(
                    name + " fails on the device " + Texts.printable(faults.first()));
        }
        return passing;
    }
}
