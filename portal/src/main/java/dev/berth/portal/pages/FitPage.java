package dev.berth.portal.pages;

import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.ShorterTime;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.PastedRequest;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.HostView;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.ControllerException;
import dev.berth.scheduler.Allocator.Assessment;
import dev.berth.scheduler.DryRun;
import dev.berth.scheduler.job.JobSpec;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * "Will it fit?"
 *
 * @param text what the box holds
 * @param flags the request that is answered
 * @param hint why the text is no request yet; empty if it is one
 * @param models the cluster's GPU and NIC models, to choose from
 */
public record FitPage(
        String text,
        String flags,
        FitForm form,
        String hint,
        List<String> notes,
        Optional<AnswerView> answer,
        Map<String, Set<String>> models) {
    /** Encoded. Browsers repeat the address in other headers, and servers allow 8 KiB for all. */
    private static final int MAX_IN_ADDRESS = 2000;

    private static final int MAX_MODELS = 100;

    static FitPage of(Visitor visitor, String text, Map<String, Set<String>> models) {
        FitForm form = new FitForm(Map.of(), false, "");
        String hint;
        try {
            PastedRequest request = PastedRequest.read(text);
            form = FitForm.of(request);
            if (request.flags().isEmpty()) {
                return new FitPage(text, "", form, "", request.notes(), Optional.empty(), models);
            }
            JobSpec spec =
                    JobFlags.asking(
                            RequestFlags.read(request.arguments()),
                            request.arguments(),
                            Instant.now(),
                            visitor.zone());
            ControllerClient controller = visitor.controller();
            Assessment assessment =
                    controller
                            .questions()
                            .rehearse(List.of(new DryRun.Line(1, spec)), false)
                            .getFirst();
            if (assessment.answer().verdict() != Verdict.INVALID) {
                return new FitPage(
                        text,
                        request.flags(),
                        form,
                        "",
                        request.notes(),
                        Optional.of(
                                AnswerView.of(
                                        visitor,
                                        assessment,
                                        ShorterTime.find(
                                                controller.questions()::assess, spec, assessment),
                                        request.flags(
                                                match ->
                                                        !RequestFlags.FLAGS.contains(
                                                                match.flag())))),
                        models);
            }
            hint = new AnswerText(assessment).why();
        } catch (BadInputException fault) {
            hint =
                    fault.getMessage()
                            .replaceFirst("^script:(\\d+)", "Line $1")
                            .replace("; --help lists", "; `berth place --help` lists");
        } catch (ControllerException refusal) {
            if (!refusal.isBadInput()) {
                throw refusal;
            }
            hint = String.valueOf(refusal.getMessage());
        }
        return new FitPage(text, "", form, hint, List.of(), Optional.empty(), models);
    }

    static Map<String, Set<String>> models(Visitor visitor) {
        Map<String, Set<String>> models =
                Map.of(Device.GPU, new TreeSet<>(), Device.NIC, new TreeSet<>());
        for (HostView host : visitor.controller().cluster().hosts()) {
            for (Device device : host.host().hardware().devices()) {
                Set<String> known = models.get(device.kind());
                if (known != null && known.size() < MAX_MODELS && !device.label().isEmpty()) {
                    known.add(device.label());
                }
            }
        }
        return models;
    }

    public Set<String> modelsOf(String kind) {
        return models.getOrDefault(kind, Set.of());
    }

    /** Empty if the request is too long for an address. */
    static Optional<String> address(String path, String flags) {
        String encoded = Visitor.encode(flags);
        return encoded.length() > MAX_IN_ADDRESS
                ? Optional.empty()
                : Optional.of(flags.isEmpty() ? path : path + "?request=" + encoded);
    }

    /** Whether its address holds the request, so that it can be refreshed and passed on. */
    public boolean hasAddress() {
        return address("/fit", flags).isPresent();
    }

    /** Empty if no booking could help. A lease takes only some of a job's flags. */
    public String bookingLink() {
        return answer.filter(AnswerView::canFit)
                .flatMap(
                        _ ->
                                address(
                                        "/calendar",
                                        PastedRequest.read(flags)
                                                .flags(
                                                        match ->
                                                                RequestFlags.FLAGS.contains(
                                                                                match.flag())
                                                                        || match.is(JobFlags.TIME)
                                                                        || match.is(
                                                                                JobFlags.ACCOUNT))))
                .orElse("");
    }
}
