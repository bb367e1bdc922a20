package dev.berth.formats.slurm.report;

import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.policy.Quality;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** The fields of sprio. Parts that Berth's priority does not have are 0. */
public final class PriorityFields {
    /** A waiting job. */
    public record Row(Job job, String partition, Priorities.Priority priority) {}

    private PriorityFields() {}

    /** Age and QOS have no cap, so they and the total are normalised to the largest of the rows. */
    public static FieldTable<Row> of(List<Row> rows, long fairShareWeight) {
        FieldTable<Row> fields =
                new FieldTable<Row>()
                        .add("i", Field.number("JOBID", row -> row.job().id()))
                        .add("r", Field.text("PARTITION", Row::partition))
                        .add("u", Field.text("USER", row -> row.job().user().name()))
                        .add(
                                "o",
                                Field.text(
                                        "ACCOUNT",
                                        row -> row.job().spec().label(JobSpec.Label.ACCOUNT)))
                        .add(
                                "n",
                                Field.text(
                                        "QOSNAME",
                                        row ->
                                                Optional.of(
                                                                row.job()
                                                                        .spec()
                                                                        .label(JobSpec.Label.QOS))
                                                        .filter(name -> !name.isEmpty())
                                                        .orElse(Quality.NORMAL)))
                        .add("c", Field.fixed("CLUSTER", ReportContext.CLUSTER))
                        .add("N", Field.number("NICE", row -> row.priority().nice()))
                        .add("S", Field.fixed("SITE", "0"))
                        .add("t T", Field.fixed("TRES", ""));
        part(
                fields,
                "Y",
                "PRIORITY",
                Priorities.Priority::total,
                largest(rows, Priorities.Priority::total));
        part(fields, "A", "AGE", Priorities.Priority::age, largest(rows, Priorities.Priority::age));
        part(
                fields,
                "Q",
                "QOS",
                Priorities.Priority::quality,
                largest(rows, Priorities.Priority::quality));
        part(fields, "F", "FAIRSHARE", Priorities.Priority::fairShare, fairShareWeight);
        part(fields, "B", "ASSOC", _ -> 0, 1);
        part(fields, "J", "JOBSIZE", _ -> 0, 1);
        part(fields, "P", "PARTITION", _ -> 0, 1);
        return fields;
    }

    /** The same letters for the one row of {@code sprio -w}. */
    public static FieldTable<Long> weights() {
        FieldTable<Long> fields =
                new FieldTable<Long>()
                        .add("i", Field.fixed("JOBID", "Weights"))
                        .add("F f", Field.number("FAIRSHARE", weight -> weight));
        for (String entry :
                "r:PARTITION:,u:USER:,o:ACCOUNT:,n:QOSNAME:,c:CLUSTER:,N:NICE:,S:SITE:0,t T:TRES:,Y y:PRIORITY:,A a:AGE:1,Q q:QOS:1,B b:ASSOC:0,J j:JOBSIZE:0,P p:PARTITION:0"
                        .split(",", -1)) {
            String[] parts = entry.split(":", -1);
            fields.add(parts[0], Field.fixed(parts[1], parts[2]));
        }
        return fields;
    }

    private static long largest(List<Row> rows, ToLongFunction<Priorities.Priority> part) {
        return rows.stream()
                .mapToLong(row -> Math.abs(part.applyAsLong(row.priority())))
                .max()
                .orElse(0);
    }

    private static void part(
            FieldTable<Row> fields,
            String letter,
            String heading,
            ToLongFunction<Priorities.Priority> part,
            long whole) {
        ToLongFunction<Row> minutes = row -> part.applyAsLong(row.priority());
        fields.add(letter, Field.number(heading, minutes));
        fields.add(
                letter.toLowerCase(Locale.ROOT),
                Field.<Row>text(
                                heading,
                                row ->
                                        String.format(
                                                Locale.ROOT,
                                                "%.7f",
                                                (double) minutes.applyAsLong(row)
                                                        / Math.max(1, whole)))
                        .orderedBy(minutes));
    }
}
