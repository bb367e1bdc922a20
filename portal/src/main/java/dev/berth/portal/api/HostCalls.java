package dev.berth.portal.api;

import dev.berth.formats.answer.HostsJson;
import dev.berth.formats.host.HostUse;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.answer.Verdict;
import dev.berth.portal.pages.Diagrams;
import dev.berth.portal.web.Problem;
import dev.berth.protocol.Enforcement;
import dev.berth.protocol.HostSurvey;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.wire.SurveyCall;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.job.JobSpec;

import tools.jackson.core.JsonGenerator;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Hosts, and who holds what of them. */
final class HostCalls {
    private HostCalls() {}

    static void list(Call call) {
        SurveyCall.Builder query =
                SurveyCall.newBuilder()
                        .setSite(call.visitor().field("site"))
                        .setAfterName(call.visitor().field("cursor"))
                        .setLimit(Math.min(call.limit(), HostSurvey.MOST_HOSTS));
        call.parameter("state", word -> Spelling.oneOf(word, HostsJson.STATES, "state"))
                .ifPresent(query::setState);
        call.parameter("fits", flags -> wanted(call, flags))
                .map(JobWire::encode)
                .ifPresent(query::setWanted);
        HostSurvey survey = call.controller().hosts().survey(query.build());
        List<HostUse> hosts = Diagrams.hosts(survey);
        call.page(
                "hosts",
                hosts,
                writer(call, survey),
                survey.message().getMatching() > hosts.size()
                        ? Optional.of(hosts.getLast().view().name())
                        : Optional.empty());
    }

    /** A request that makes no sense is an error, not an empty list. */
    private static JobSpec wanted(Call call, String flags) {
        JobSpec spec = JobCalls.asking(call, ShellWords.split(flags));
        Allocator.Assessment assessment = call.controller().questions().assess(spec, true);
        if (assessment.answer().verdict() == Verdict.INVALID) {
            throw JobCalls.unplaceable(assessment);
        }
        return spec;
    }

    static void show(Call call) {
        String name = call.inPath("name");
        HostSurvey survey =
                call.controller()
                        .hosts()
                        .survey(SurveyCall.newBuilder().addHosts(name).setLimit(1).build());
        HostUse host =
                Diagrams.hosts(survey).stream()
                        .findFirst()
                        .orElseThrow(
                                () -> Problem.notFound("no host is named " + Texts.quote(name)));
        call.answer(JsonWriter.object(json -> writer(call, survey).accept(json, host)));
    }

    private static BiConsumer<JsonGenerator, HostUse> writer(Call call, HostSurvey survey) {
        Map<String, Enforcement> reported = call.controller().hosts().enforcement();
        return (json, host) -> {
            Enforcement enforcement =
                    Enforcement.on(host.view().host(), survey.page().cluster(), reported);
            HostsJson.write(
                    json,
                    host,
                    enforcement.mechanism(),
                    enforcement.coveredKeys(),
                    enforcement.gapsByKey());
        };
    }
}
