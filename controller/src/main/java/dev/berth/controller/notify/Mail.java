package dev.berth.controller.notify;

import com.google.common.base.Suppliers;

import dev.berth.formats.text.MailAddresses;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Cluster;
import dev.berth.scheduler.Notice;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Addresses the mail that notices call for, and queues it. For the scheduler's thread. */
final class Mail {
    private static final int MAX_RECIPIENTS = 10;

    private final Outbox outbox;
    private final JobSubjects jobSubjects;
    private final String domain;
    private final Supplier<MailServer> server;

    Mail(Cluster cluster, JobSubjects jobSubjects, Outbox outbox, Duration timeout) {
        this.outbox = outbox;
        this.jobSubjects = jobSubjects;
        domain = Setting.MAIL_DOMAIN.in(cluster);
        String address = Setting.MAIL_SERVER.in(cluster);
        String from = qualified(Setting.MAIL_FROM.in(cluster));
        server = Suppliers.memoize(() -> new MailServer(address, from, timeout));
    }

    void hear(Notice notice) {
        switch (notice) {
            case Notice.OfJob ofJob -> {
                for (JobSubjects.Subject subject : jobSubjects.of(ofJob)) {
                    queue(notice, ofJob.job().user(), ofJob.job().spec().labels(), subject);
                }
            }
            case Notice.OfLease(_, Lease lease, _) -> {
                if (!MailType.declinesAll(
                        lease.spec().labels().getOrDefault(JobSpec.Label.MAIL_TYPE, ""))) {
                    queue(
                            notice,
                            lease.owner(),
                            lease.spec().labels(),
                            () -> Optional.of("Berth " + NoticeWords.headline(notice)));
                }
            }
        }
    }

    /** Each recipient has a mail of their own, so that a bad address costs the others nothing. */
    private void queue(
            Notice notice,
            User owner,
            Map<JobSpec.Label, String> labels,
            JobSubjects.Subject subject) {
        String named = labels.getOrDefault(JobSpec.Label.MAIL_USER, "");
        Stream.of((named.isBlank() ? owner.name() : named).split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .map(this::qualified)
                .distinct()
                .limit(MAX_RECIPIENTS)
                .forEach(to -> outbox.add(notice, () -> send(notice, to, subject)));
    }

    private void send(Notice notice, String to, JobSubjects.Subject subject) throws IOException {
        if (!MailAddresses.isAddress(to)) {
            throw new Outbox.Rejected(Texts.quote(to) + " is not a plain mail address");
        }
        Optional<String> line = subject.line();
        if (line.isPresent()) {
            server.get().send(to, line.get(), NoticeWords.facts(notice));
        }
    }

    private String qualified(String name) {
        return name.contains("@") ? name : name + "@" + domain;
    }
}
