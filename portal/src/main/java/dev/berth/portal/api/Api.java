package dev.berth.portal.api;

import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.PATCH;
import static io.javalin.http.HandlerType.POST;

import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Section;

import java.util.List;

/** The REST API. Its routes are public for good, and openapi.yaml describes each. */
public final class Api implements Section {
    static final String ROOT = "/api/v1";

    static final List<Operation> OPERATIONS =
            List.of(
                    Operation.get(
                            "/hosts", HostCalls::list, "site", "state", "fits", "limit", "cursor"),
                    Operation.get("/hosts/{name}", HostCalls::show),
                    Operation.get(
                            "/jobs",
                            JobCalls::list,
                            "user",
                            "state",
                            "array",
                            "ended_since",
                            "limit",
                            "cursor"),
                    Operation.of(
                            POST,
                            "/jobs",
                            JobCalls::submit,
                            "script",
                            "flags",
                            "arguments",
                            "environment"),
                    Operation.get("/jobs/{id}", JobCalls::show),
                    Operation.of(DELETE, "/jobs/{id}", JobCalls::cancel),
                    Operation.get("/jobs/{id}/why", JobCalls::why),
                    Operation.of(POST, "/place", JobCalls::place, "flags"),
                    Operation.of(POST, "/when", LeaseCalls::when, "flags"),
                    Operation.get("/leases", LeaseCalls::list, "ended_since", "limit", "cursor"),
                    Operation.of(POST, "/leases", LeaseCalls::create, "name", "flags"),
                    Operation.get("/leases/{name}", LeaseCalls::show),
                    Operation.of(PATCH, "/leases/{name}", LeaseCalls::renew, "time", "until"),
                    Operation.of(DELETE, "/leases/{name}", LeaseCalls::release),
                    Operation.get("/openapi.json", call -> call.answer(OpenApi.JSON)));

    @Override
    public void addTo(Routes routes) {
        for (Operation operation : OPERATIONS) {
            routes.add(
                    operation.method(),
                    ROOT + operation.path(),
                    visitor -> operation.handler().accept(new Call(visitor, operation)));
        }
    }
}
