package dev.berth.kubernetes.claims;

import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Devices.Alternative;
import dev.berth.placement.request.Requirement.Devices.Selection;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceConstraint;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequest;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceSelector;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceSubRequest;
import io.fabric8.kubernetes.api.model.resource.v1.ExactDeviceRequest;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;

/** One pod's claims with their classes looked up, and every field either read or refused. */
final class Claims {
    /** The most that an allocation can list. */
    static final int MAX_DEVICES = 32;

    private static final String POD_CLAIM_NAME = "resource.kubernetes.io/pod-claim-name";

    /**
     * A request, or one of its subrequests.
     *
     * @param claim the claim's place among the pod's
     * @param request as an allocation names it: "gpus", or "gpus/large"
     * @param selection its name is unique in the pod, and its predicates are the class's and then
     *     the request's
     */
    record Option(
            int claim, String request, DeviceClass deviceClass, long count, Selection selection) {
        /** Whether a constraint or a configuration with this list of requests is about it. */
        boolean isAmong(List<String> requests) {
            return requests.isEmpty()
                    || requests.contains(request)
                    || requests.contains(request.split("/", 2)[0]);
        }

        Alternative ofKind(String kind) {
            return new Alternative(kind, "", count, Optional.of(selection));
        }
    }

    /** The claims cannot be placed; the message says why. */
    static final class Refused extends Exception {
        private static final long serialVersionUID = 1;

        Refused(String reason) {
            super(reason, null, false, false);
        }

        String reason() {
            return Objects.requireNonNull(getMessage());
        }
    }

    private final Map<String, DeviceClass> classes;
    private final List<List<Option>> requests = new ArrayList<>();
    private final List<Agreement> agreements = new ArrayList<>();

    Claims(List<ResourceClaim> claims, Map<String, DeviceClass> classes) throws Refused {
        this.classes = classes;
        List<String> prefixes = prefixes(claims);
        for (int i = 0; i < claims.size(); i++) {
            add(i, prefixes.get(i), claims.get(i));
        }
    }

    /** Each request's options, the preferred first. */
    List<List<Option>> requests() {
        return requests;
    }

    List<Agreement> agreements() {
        return agreements;
    }

    static DeviceClaim devicesOf(ResourceClaim claim) {
        return claim.getSpec() == null || claim.getSpec().getDevices() == null
                ? new DeviceClaim()
                : claim.getSpec().getDevices();
    }

    static String describe(String selection) {
        return "request " + Texts.quote(selection);
    }

    /** Generated names are kept out, so that like pods make equal requests and share the work. */
    private static List<String> prefixes(List<ResourceClaim> claims) {
        if (claims.size() == 1) {
            return List.of("");
        }
        List<String> inPod =
                claims.stream()
                        .map(ResourceClaim::getMetadata)
                        .map(
                                meta ->
                                        meta.getAnnotations()
                                                        .getOrDefault(
                                                                POD_CLAIM_NAME, meta.getName())
                                                + "/")
                        .toList();
        return new HashSet<>(inPod).size() == claims.size()
                ? inPod
                : claims.stream().map(claim -> claim.getMetadata().getName() + "/").toList();
    }

    private void add(int position, String prefix, ResourceClaim claim) throws Refused {
        String where = "claim " + Texts.quote(claim.getMetadata().getName());
        DeviceClaim devices = devicesOf(claim);
        refuseOthers(
                where,
                claim.getSpec() == null ? Map.of() : claim.getSpec().getAdditionalProperties());
        refuseOthers(where, devices.getAdditionalProperties());
        for (var config : devices.getConfig()) {
            refuseOthers(where, config.getAdditionalProperties());
        }
        List<Option> all = new ArrayList<>();
        long most = 0;
        for (DeviceRequest request : devices.getRequests()) {
            List<Option> options = new ArrayList<>();
            for (DeviceSubRequest choice : choices(describe(prefix + request.getName()), request)) {
                options.add(
                        option(
                                position,
                                prefix,
                                request.getName()
                                        + (choice.getName() == null ? "" : "/" + choice.getName()),
                                choice));
            }
            most +=
                    options.stream()
                            .mapToLong(option -> Math.min(option.count(), MAX_DEVICES + 1))
                            .max()
                            .orElse(0);
            requests.add(options);
            all.addAll(options);
        }
        if (most > MAX_DEVICES) {
            throw new Refused(
                    where
                            + " asks for more than the "
                            + MAX_DEVICES
                            + " devices that Kubernetes allows one claim");
        }
        for (DeviceConstraint constraint : devices.getConstraints()) {
            refuseIf(constraint.getDistinctAttribute() != null, where, "distinctAttribute");
            refuseOthers(where, constraint.getAdditionalProperties());
            refuseIf(
                    constraint.getMatchAttribute() == null,
                    where,
                    "a constraint without matchAttribute");
            agreements.add(
                    new Agreement(
                            all.stream()
                                    .filter(option -> option.isAmong(constraint.getRequests()))
                                    .map(option -> option.selection().name())
                                    .toList(),
                            Published.attributeKey(constraint.getMatchAttribute())));
        }
    }

    /** An exact request is read as a lone subrequest without a name. */
    private static List<DeviceSubRequest> choices(String where, DeviceRequest request)
            throws Refused {
        refuseOthers(where, request.getAdditionalProperties());
        ExactDeviceRequest exact = request.getExactly();
        if (exact == null) {
            refuseIf(
                    request.getFirstAvailable().isEmpty(),
                    where,
                    "neither exactly nor firstAvailable");
            return request.getFirstAvailable();
        }
        refuseIf(Boolean.TRUE.equals(exact.getAdminAccess()), where, "adminAccess");
        DeviceSubRequest same = new DeviceSubRequest();
        same.setAllocationMode(exact.getAllocationMode());
        same.setCapacity(exact.getCapacity());
        same.setCount(exact.getCount());
        same.setDerivedAttributes(exact.getDerivedAttributes());
        same.setDeviceClassName(exact.getDeviceClassName());
        same.setSelectors(exact.getSelectors());
        same.setTolerations(exact.getTolerations());
        same.setAdditionalProperties(exact.getAdditionalProperties());
        return List.of(same);
    }

    private Option option(int claim, String prefix, String name, DeviceSubRequest request)
            throws Refused {
        String where = describe(prefix + name);
        String mode = request.getAllocationMode();
        refuseIf(mode != null && !mode.equals("ExactCount"), where, "allocationMode " + mode);
        refuseIf(request.getCapacity() != null, where, "capacity");
        refuseIf(!request.getTolerations().isEmpty(), where, "tolerations");
        refuseIf(!request.getDerivedAttributes().isEmpty(), where, "derivedAttributes");
        refuseOthers(where, request.getAdditionalProperties());
        DeviceClass deviceClass = classes.get(request.getDeviceClassName());
        if (deviceClass == null) {
            throw new Refused(
                    where
                            + " names the DeviceClass "
                            + Texts.quote(String.valueOf(request.getDeviceClassName()))
                            + ", which does not exist"
                            + (classes.isEmpty()
                                    ? ""
                                    : "; "
                                            + Spelling.advice(
                                                    String.valueOf(request.getDeviceClassName()),
                                                    classes.keySet().stream().sorted().toList())));
        }
        List<String> predicates = new ArrayList<>(selectorsOf(deviceClass));
        predicates.addAll(expressions(where, request.getSelectors()));
        return new Option(
                claim,
                name,
                deviceClass,
                Objects.requireNonNullElse(request.getCount(), 1L),
                new Selection(prefix + name, CelPredicates.LANGUAGE, predicates));
    }

    static List<String> selectorsOf(DeviceClass deviceClass) throws Refused {
        if (deviceClass.getSpec() == null) {
            return List.of();
        }
        String where = "DeviceClass " + Texts.quote(deviceClass.getMetadata().getName());
        refuseOthers(where, deviceClass.getSpec().getAdditionalProperties());
        for (var config : deviceClass.getSpec().getConfig()) {
            refuseOthers(where, config.getAdditionalProperties());
        }
        return expressions(where, deviceClass.getSpec().getSelectors());
    }

    private static List<String> expressions(String where, List<DeviceSelector> selectors)
            throws Refused {
        List<String> expressions = new ArrayList<>();
        for (DeviceSelector selector : selectors) {
            refuseOthers(where, selector.getAdditionalProperties());
            refuseIf(
                    selector.getCel() == null || selector.getCel().getExpression() == null,
                    where,
                    "a selector without a CEL expression");
            refuseOthers(where, selector.getCel().getAdditionalProperties());
            Optional<String> rejection = Selector.of(selector.getCel().getExpression()).rejection();
            if (rejection.isPresent()) {
                throw new Refused(
                        "Berth cannot read selector "
                                + (expressions.size() + 1)
                                + " of "
                                + where
                                + ": "
                                + Texts.printable(rejection.get()));
            }
            expressions.add(selector.getCel().getExpression());
        }
        return expressions;
    }

    /** Fields that a later Kubernetes has added. */
    private static void refuseOthers(String where, Map<String, Object> fields) throws Refused {
        refuseIf(!fields.isEmpty(), where, String.join(" and ", new TreeSet<>(fields.keySet())));
    }

    private static void refuseIf(boolean used, String where, String feature) throws Refused {
        if (used) {
            throw new Refused(
                    where + " uses " + Texts.printable(feature) + ", which Berth does not support");
        }
    }
}
