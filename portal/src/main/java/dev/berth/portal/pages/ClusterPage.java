package dev.berth.portal.pages;

import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.Words;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.HostSurvey;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.wire.HostSumsMessage;
import dev.berth.protocol.wire.SurveyCall;
import dev.berth.protocol.wire.SurveyResult;
import dev.berth.scheduler.Allocator;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One page of the hosts that pass the filter.
 *
 * @param mistake what is wrong with the form; then no host is listed
 * @param whyNone the allocator's words, if a request was given and no host is listed
 */
public record ClusterPage(
        HostFilter filter,
        SurveyResult sums,
        List<HostRow> hosts,
        int number,
        String mistake,
        String whyNone) {
    private static final int HOSTS_ON_A_PAGE = 50;

    static ClusterPage of(Visitor visitor) {
        HostFilter filter = HostFilter.of(visitor);
        int number = visitor.number("page", 1, 1, Cluster.MAX_HOSTS);
        try {

            SurveyCall.Builder query =
                    filter.query()
                            .setOverview(true)
                            .setOffset((number - 1) * HOSTS_ON_A_PAGE)
                            .setLimit(HOSTS_ON_A_PAGE);
            filter.wanted().ifPresent(spec -> query.setWanted(JobWire.encode(spec)));
            HostSurvey survey = visitor.controller().hosts().survey(query.build());
            return new ClusterPage(
                    filter,
                    survey.message(),
                    Diagrams.hosts(survey).stream().map(HostRow::new).toList(),
                    number,
                    "",
                    survey.message().hasWhyNone()
                            ? whyNone(visitor, QueryWire.decode(survey.message().getWhyNone()))
                            : "");
        } catch (BadInputException mistake) {
            return new ClusterPage(
                    filter,
                    visitor.controller()
                            .hosts()
                            .survey(SurveyCall.newBuilder().setOverview(true).build())
                            .message(),
                    List.of(),
                    1,
                    String.valueOf(mistake.getMessage()),
                    "");
        }
    }

    private static String whyNone(Visitor visitor, Allocator.Assessment assessment) {
        return (assessment.answer().verdict() == Verdict.NOW
                        ? "No host that passes the filter has it all to spare, but it could start"
                                + " now: "
                        : "")
                + new AnswerText(assessment, List.of(), visitor.zone(), Optional.empty()).why();
    }

    public int pages() {
        return Math.ceilDiv(sums.getMatching(), HOSTS_ON_A_PAGE);
    }

    public boolean isAsking() {
        return mistake.isEmpty() && !filter.flags().isEmpty();
    }

    public List<String> siteNames() {
        return sums.getSitesList().stream()
                .map(HostSumsMessage::getSite)
                .filter(site -> !site.isEmpty())
                .sorted()
                .toList();
    }

    public String heading() {
        int matching = sums.getMatching();
        if (isAsking()) {
            return matching == 0
                    ? "No host"
                            + ((filter.site() + filter.name() + filter.state()).isEmpty()
                                    ? ""
                                    : " among these")
                            + " has this free together"
                    : Words.count(matching, "host") + " can give this now";
        }
        return (filter.isEmpty() ? "" : matching + " of ")
                + Words.count(sums.getWhole().getHosts(), "host");
    }

    public static String figure(long number) {
        return String.format(Locale.ENGLISH, "%,d", number);
    }
}
