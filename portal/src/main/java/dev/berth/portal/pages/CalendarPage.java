package dev.berth.portal.pages;

import dev.berth.protocol.Agenda;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The search, its answer and the timeline.
 *
 * @param fault why the search could not be read
 * @param refusal why nothing was booked
 * @param page of hosts, from 1
 */
public record CalendarPage(
        Optional<SlotOffers> offers,
        String fault,
        String refusal,
        Agenda agenda,
        TimeAxis axis,
        List<DeviceTimeline.Group> groups,
        int page,
        Instant now) {
    static final int HOSTS = 12;

    /** What the filters' form must carry over. */
    public List<String> keptFields() {
        return Stream.concat(SlotForm.FIELDS.stream(), Stream.of("span", "from")).toList();
    }

    public List<String> models(String kind) {
        return agenda.kindByModel().keySet().stream()
                .filter(model -> kind.equals(agenda.kindByModel().get(model)))
                .toList();
    }

    public String past() {
        return TimeAxis.percent(axis.position(now));
    }

    public boolean showsNow() {
        return !now.isBefore(axis.start()) && now.isBefore(axis.end());
    }

    public String earlier() {
        return axis.earlier().toString();
    }

    public String later() {
        return axis.end().toString();
    }

    public boolean hasMoreHosts() {
        return page * HOSTS < agenda.matchingHosts();
    }

    public String hostRange() {
        return "Hosts "
                + ((page - 1) * HOSTS + 1)
                + " to "
                + ((page - 1) * HOSTS + groups.size())
                + " of "
                + agenda.matchingHosts();
    }
}
