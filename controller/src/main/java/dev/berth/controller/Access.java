package dev.berth.controller;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Optional;

/** Who may make each call. {@link Gate} refuses a call that is not listed here. */
final class Access {
    /** Who is admitted. An administrator always is. */
    enum Who {
        /** What it shows of others' jobs and leases goes through {@link Privacy}. */
        ANYONE,
        /**
         * It reaches the scheduler through {@link Identity#asked}, which holds it to its user's
         * own.
         */
        WITHIN_RIGHTS,
        /** The owner of the job whose step it names. */
        STEP_OWNER,
        ADMINISTRATOR,
        /** No user makes it: its service goes by the {@link Peer}, or by a token. */
        DAEMON
    }

    /** What a call takes of the controller. */
    enum Cost {
        SMALL,
        /** It carries a step's streams, at the pace of their reader, and has no rate. */
        STREAM,
        LISTING,
        SEARCH
    }

    /** {@code action} is what a refusal says that only an administrator may do. */
    record Rule(Who who, Cost cost, String action) {}

    private static final Rule OPEN = new Rule(Who.ANYONE, Cost.SMALL, "");
    private static final Rule LISTING = new Rule(Who.ANYONE, Cost.LISTING, "");
    private static final Rule SEARCH = new Rule(Who.ANYONE, Cost.SEARCH, "");
    private static final Rule CHANGE = new Rule(Who.WITHIN_RIGHTS, Cost.SMALL, "");
    private static final Rule DAEMON = new Rule(Who.DAEMON, Cost.SMALL, "");

    private static final Map<String, Rule> RULES =
            Map.ofEntries(
                    entry("Agents/Serve", DAEMON),
                    entry("Bearers/Redeem", DAEMON),
                    entry("Tokens/Issue", OPEN),
                    entry("Tokens/ListTokens", OPEN),
                    entry("Tokens/RevokeToken", OPEN),
                    entry("Enrolment/Join", DAEMON),
                    entry("Enrolment/Renew", DAEMON),
                    entry("Enrolment/Greet", DAEMON),
                    entry("Members/Invite", administrator("let hosts join")),
                    entry("Members/Withdraw", administrator("withdraw tokens")),
                    entry("Members/Revoke", administrator("put hosts out of the cluster")),
                    entry("Members/ListMembers", LISTING),
                    entry("Controller/Submit", CHANGE),
                    entry("Controller/SubmitTogether", CHANGE),
                    entry("Controller/StartStep", CHANGE),
                    entry("Controller/Cancel", CHANGE),
                    entry("Controller/Signal", CHANGE),
                    entry("Controller/Edit", CHANGE),
                    entry("Controller/Requeue", CHANGE),
                    entry("Controller/Release", CHANGE),
                    entry("Controller/Free", administrator("free a job's hardware by force")),
                    entry("Controller/Drain", administrator("drain or resume hardware")),
                    entry("Controller/ShowCaller", OPEN),
                    entry("Controller/ListJobs", LISTING),
                    entry("Controller/BrowseJobs", LISTING),
                    entry("Controller/Await", OPEN),
                    entry("Controller/ShowCluster", LISTING),
                    entry("Controller/ShowUse", LISTING),
                    entry("Surveys/SurveyHosts", LISTING),
                    entry("Surveys/SearchHosts", SEARCH),
                    entry("Questions/Assess", SEARCH),
                    entry("Questions/Rehearse", SEARCH),
                    entry(
                            "Streams/ReadOutput",
                            new Rule(
                                    Who.STEP_OWNER,
                                    Cost.STREAM,
                                    "read the output of another's job")),
                    entry(
                            "Streams/WriteInput",
                            new Rule(Who.STEP_OWNER, Cost.STREAM, "give input to another's job")),
                    entry(
                            "Streams/Measure",
                            new Rule(Who.STEP_OWNER, Cost.SMALL, "measure another's job")),
                    entry("Leases/Create", CHANGE),
                    entry("Leases/CreateOn", CHANGE),
                    entry("Leases/ShowAgenda", SEARCH),
                    entry("Leases/PageLeases", LISTING),
                    entry("Overview/WalkJobs", LISTING),
                    entry("Overview/CountJobs", LISTING),
                    entry("Overview/CountHosts", LISTING),
                    entry("Leases/Renew", CHANGE),
                    entry("Leases/Release", CHANGE),
                    entry("Leases/FindSlots", SEARCH),
                    entry("Leases/ListLeases", LISTING),
                    entry("Policies/SetPolicy", administrator("change projects and QOS")),
                    entry("Policies/ShowPolicy", LISTING),
                    entry("Policies/ShowPriorities", LISTING),
                    entry("Policies/ShowPlans", SEARCH),
                    entry("Policies/ShowMeasuredUse", LISTING),
                    entry("Usage/ListGpuRuns", LISTING));

    private Access() {}

    private static Rule administrator(String action) {
        return new Rule(Who.ADMINISTRATOR, Cost.SMALL, action);
    }

    /** For a name such as berth.v1.Leases/Renew. */
    static Optional<Rule> rule(String fullMethodName) {
        return Optional.ofNullable(
                RULES.get(fullMethodName.substring(fullMethodName.lastIndexOf('.') + 1)));
    }
}
