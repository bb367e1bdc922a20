package dev.berth.protocol;

import static dev.berth.protocol.ControllerClient.call;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.wire.AssessCall;
import dev.berth.protocol.wire.AssessmentMessage;
import dev.berth.protocol.wire.QuestionsGrpc;
import dev.berth.protocol.wire.RehearseCall;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.DryRun;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;

import io.grpc.Channel;

import java.util.List;
import java.util.Optional;

/** The calls that ask the allocator where a job would go, or why it waits. */
public final class QuestionClient {
    private final QuestionsGrpc.QuestionsBlockingStub stub;
    private final ControllerClient controller;

    QuestionClient(Channel channel, ControllerClient controller) {
        this.controller = controller;
        stub = QuestionsGrpc.newBlockingStub(channel);
    }

    /** What a job submitted now would get. */
    public Allocator.Assessment assess(JobSpec spec, boolean brief) {
        return QueryWire.decode(
                call(
                        stub::assess,
                        AssessCall.newBuilder()
                                .setSpec(JobWire.encode(spec))
                                .setBrief(brief)
                                .build()));
    }

    /** An answer for each line, as {@link DryRun} gives them on the live state. */
    public List<Allocator.Assessment> rehearse(List<DryRun.Line> lines, boolean brief) {
        RehearseCall.Builder call = RehearseCall.newBuilder().setBrief(brief);
        lines.forEach(
                line ->
                        call.addLinesBuilder()
                                .setNumber(line.number())
                                .setSpec(JobWire.encode(line.spec())));
        return Wire.map(call(stub::rehearse, call.build()).getAssessmentsList(), QueryWire::decode);
    }

    /** Why a job waits; empty if it does not. */
    public Optional<Allocator.Assessment> assess(long waitingJob) {
        return assess(AssessCall.newBuilder().setWaitingJob(waitingJob));
    }

    /**
     * What a job holds, as an answer; empty unless it runs, on hosts that are still in the cluster.
     */
    public Optional<Allocator.Assessment> assessStarted(Job job) {
        return job.placement()
                .filter(_ -> !job.state().isFinal())
                .flatMap(
                        placement -> {
                            ClusterView hosts = controller.cluster(placement.hostNames());
                            Answer answer =
                                    new Answer(
                                            Verdict.NOW,
                                            Optional.of(placement),
                                            List.of(),
                                            Optional.empty(),
                                            Optional.empty());
                            return placement.hostNames().stream().allMatch(hosts::contains)
                                    ? Optional.of(
                                            new Allocator.Assessment(
                                                    hosts.release(placement),
                                                    job.spec().request(),
                                                    answer,
                                                    List.of()))
                                    : Optional.empty();
                        });
    }

    /** The same without suggestions, for a reason of one line. */
    public Optional<Allocator.Assessment> assessBriefly(long waitingJob) {
        return assess(AssessCall.newBuilder().setWaitingJob(waitingJob).setBrief(true));
    }

    private Optional<Allocator.Assessment> assess(AssessCall.Builder question) {
        AssessmentMessage message = call(stub::assess, question.build());
        return message.hasAnswer() ? Optional.of(QueryWire.decode(message)) : Optional.empty();
    }
}
