package dev.berth.controller.notify;

import com.google.common.base.Suppliers;

import dev.berth.controller.store.History;
import dev.berth.placement.cluster.Cluster;
import dev.berth.scheduler.Notice;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Setting;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Passes notices to the site's webhook and mail server. Each has a queue of its own, so neither
 * delays the other or the caller.
 */
public final class Notifier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);

    /** The most records that an array's summary is drawn from. */
    private static final int MAX_SUMMARISED = 100_000;

    /** A user has just done these, and needs no telling. */
    private static final Set<Notice.Kind> UNTOLD =
            Set.of(Notice.Kind.JOB_SUBMITTED, Notice.Kind.JOB_HELD, Notice.Kind.JOB_RELEASED);

    private final List<Outbox> outboxes = new ArrayList<>();
    private final List<BiConsumer<Notice, Instant>> receivers = new ArrayList<>();

    /**
     * Follows the settings of the state's cluster. Where they name no receiver, it does nothing.
     */
    public Notifier(SchedulerState inherited, History history) {
        Cluster cluster = inherited.cluster();
        if (!Setting.WEBHOOK.in(cluster).isEmpty()) {
            Webhook webhook =
                    new Webhook(
                            Setting.WEBHOOK.in(cluster),
                            Setting.WEBHOOK_SECRET_FILE.in(cluster),
                            Patience.USUAL.timeout());
            Outbox outbox = open("webhook");
            // An id is made off the scheduler's thread, and once for all tries.
            receivers.add(
                    (notice, time) -> {
                        Supplier<String> json =
                                Suppliers.memoize(
                                        () ->
                                                NoticeJson.write(
                                                        notice,
                                                        UUID.randomUUID().toString(),
                                                        time));
                        outbox.add(notice, () -> webhook.post(json.get()));
                    });
        }
        if (!Setting.MAIL_SERVER.in(cluster).isEmpty()) {
            Mail mail =
                    new Mail(
                            cluster,
                            new JobSubjects(
                                    inherited.jobs(),
                                    array -> history.unsuccessful(array, MAX_SUMMARISED)),
                            open("mail server"),
                            Patience.USUAL.timeout());
            receivers.add((notice, _) -> mail.hear(notice));
        }
    }

    private Outbox open(String name) {
        outboxes.add(new Outbox(name, Patience.USUAL));
        return outboxes.getLast();
    }

    /** For one thread, once the notice is committed. It neither waits nor throws. */
    public void hear(Notice notice, Instant time) {
        if (UNTOLD.contains(notice.kind())) {
            return;
        }
        for (BiConsumer<Notice, Instant> receiver : receivers) {
            try {
                receiver.accept(notice, time);
            } catch (RuntimeException fault) {
                LOG.error("Cannot pass on a notice of {}", notice.kind(), fault);
            }
        }
    }

    @Override
    public void close() {
        outboxes.forEach(Outbox::close);
    }
}
