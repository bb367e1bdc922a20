package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;
import static dev.berth.protocol.Wire.optional;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Explanation.OutOfService;
import dev.berth.placement.answer.Explanation.UnknownName;
import dev.berth.placement.answer.HostGroup;
import dev.berth.placement.answer.HostGroup.DeviceStock;
import dev.berth.placement.answer.HostGroup.Stock;
import dev.berth.placement.answer.Invalid;
import dev.berth.placement.answer.Note;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Suggestion.Change;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.view.Resources;
import dev.berth.protocol.wire.AnswerMessage;
import dev.berth.protocol.wire.ChangeKindCode;
import dev.berth.protocol.wire.DeviceStockMessage;
import dev.berth.protocol.wire.ExplanationMessage;
import dev.berth.protocol.wire.HostGroupMessage;
import dev.berth.protocol.wire.InvalidMessage;
import dev.berth.protocol.wire.InvalidReasonCode;
import dev.berth.protocol.wire.NameSortCode;
import dev.berth.protocol.wire.NoteKindCode;
import dev.berth.protocol.wire.NoteMessage;
import dev.berth.protocol.wire.ObstacleCode;
import dev.berth.protocol.wire.OutOfServiceMessage;
import dev.berth.protocol.wire.StockMessage;
import dev.berth.protocol.wire.SuggestedChangeMessage;
import dev.berth.protocol.wire.SuggestionMessage;
import dev.berth.protocol.wire.UnknownNameMessage;
import dev.berth.protocol.wire.VerdictCode;
import dev.berth.protocol.wire.WantedMessage;

import java.util.LinkedHashMap;
import java.util.Map;

/** Maps the placer's answers and their explanations. */
public final class AnswerWire {
    private static final EnumWire<Verdict, VerdictCode> VERDICT =
            new EnumWire<>(Verdict.class, VerdictCode.class);
    private static final EnumWire<Note.Kind, NoteKindCode> NOTE =
            new EnumWire<>(Note.Kind.class, NoteKindCode.class);
    private static final EnumWire<Invalid.Reason, InvalidReasonCode> REASON =
            new EnumWire<>(Invalid.Reason.class, InvalidReasonCode.class);
    private static final EnumWire<HostGroup.Obstacle, ObstacleCode> OBSTACLE =
            new EnumWire<>(HostGroup.Obstacle.class, ObstacleCode.class);
    private static final EnumWire<UnknownName.Sort, NameSortCode> SORT =
            new EnumWire<>(UnknownName.Sort.class, NameSortCode.class);
    private static final EnumWire<Change.Kind, ChangeKindCode> CHANGE =
            new EnumWire<>(Change.Kind.class, ChangeKindCode.class);

    private AnswerWire() {}

    public static AnswerMessage encode(Answer answer) {
        AnswerMessage.Builder message =
                AnswerMessage.newBuilder().setVerdict(VERDICT.encode(answer.verdict()));
        answer.placement().map(PlacementWire::encode).ifPresent(message::setPlacement);
        answer.invalid().map(AnswerWire::encode).ifPresent(message::setInvalid);
        answer.explanation().map(AnswerWire::encode).ifPresent(message::setExplanation);
        for (Note note : answer.notes()) {
            message.addNotes(
                    NoteMessage.newBuilder()
                            .setKind(NOTE.encode(note.kind()))
                            .addAllHosts(note.hosts()));
        }
        return message.build();
    }

    public static Answer decode(AnswerMessage message) {
        return new Answer(
                VERDICT.decode(message.getVerdict()),
                optional(message.hasPlacement(), message.getPlacement()).map(PlacementWire::decode),
                map(
                        message.getNotesList(),
                        note -> new Note(NOTE.decode(note.getKind()), note.getHostsList())),
                optional(message.hasInvalid(), message.getInvalid()).map(AnswerWire::decode),
                optional(message.hasExplanation(), message.getExplanation())
                        .map(AnswerWire::decode));
    }

    public static InvalidMessage encode(Invalid invalid) {
        return InvalidMessage.newBuilder()
                .setReason(REASON.encode(invalid.reason()))
                .addAllClauses(RequestWire.encode(invalid.clauses()))
                .setDetail(invalid.detail())
                .setLimit(invalid.limit())
                .build();
    }

    public static Invalid decode(InvalidMessage message) {
        return new Invalid(
                REASON.decode(message.getReason()),
                RequestWire.decode(message.getClausesList()),
                message.getDetail(),
                message.getLimit());
    }

    private static ExplanationMessage encode(Explanation explanation) {
        ExplanationMessage.Builder message =
                ExplanationMessage.newBuilder()
                        .addAllConflict(RequestWire.encode(explanation.conflict()))
                        .addAllSiteClauses(RequestWire.encode(explanation.siteClauses()))
                        .setKeptForIdleGpus(explanation.keptForIdleGpus())
                        .addAllGroups(map(explanation.groups(), AnswerWire::encode))
                        .addAllOutOfService(map(explanation.outOfService(), AnswerWire::encode))
                        .addAllUnknownNames(map(explanation.unknownNames(), AnswerWire::encode))
                        .addAllSuggestions(map(explanation.suggestions(), AnswerWire::encode));
        for (Map.Entry<String, Resources> wanted : explanation.wanted().entrySet()) {
            message.addWanted(
                    WantedMessage.newBuilder()
                            .setHost(wanted.getKey())
                            .setResources(PlacementWire.encode(wanted.getValue())));
        }
        return message.build();
    }

    private static Explanation decode(ExplanationMessage message) {
        Map<String, Resources> wanted = new LinkedHashMap<>();
        for (WantedMessage entry : message.getWantedList()) {
            wanted.put(entry.getHost(), PlacementWire.decode(entry.getResources()));
        }
        return new Explanation(
                RequestWire.decode(message.getConflictList()),
                RequestWire.decode(message.getSiteClausesList()),
                message.getKeptForIdleGpus(),
                map(message.getGroupsList(), AnswerWire::decode),
                map(message.getOutOfServiceList(), AnswerWire::decode),
                wanted,
                map(message.getUnknownNamesList(), AnswerWire::decode),
                map(message.getSuggestionsList(), AnswerWire::decode));
    }

    private static HostGroupMessage encode(HostGroup group) {
        return HostGroupMessage.newBuilder()
                .addAllHosts(group.hosts())
                .addAllExamples(group.examples())
                .setObstacle(OBSTACLE.encode(group.obstacle()))
                .addAllMet(RequestWire.encode(group.met()))
                .addAllUnmet(RequestWire.encode(group.unmet()))
                .setStock(encode(group.stock()))
                .build();
    }

    private static HostGroup decode(HostGroupMessage message) {
        return new HostGroup(
                message.getHostsList(),
                message.getExamplesList(),
                OBSTACLE.decode(message.getObstacle()),
                RequestWire.decode(message.getMetList()),
                RequestWire.decode(message.getUnmetList()),
                decode(message.getStock()));
    }

    private static StockMessage encode(Stock stock) {
        StockMessage.Builder message =
                StockMessage.newBuilder()
                        .setCpus(stock.cpus())
                        .setMemoryMib(stock.memoryMib())
                        .setDiskMib(stock.diskMib());
        for (DeviceStock devices : stock.devices()) {
            message.addDevices(
                    DeviceStockMessage.newBuilder()
                            .setKind(devices.kind())
                            .setModel(devices.model())
                            .setMemoryMib(devices.memoryMib())
                            .setCount(devices.count()));
        }
        return message.build();
    }

    private static Stock decode(StockMessage message) {
        return new Stock(
                message.getCpus(),
                message.getMemoryMib(),
                message.getDiskMib(),
                map(message.getDevicesList(), AnswerWire::decode));
    }

    private static DeviceStock decode(DeviceStockMessage message) {
        return new DeviceStock(
                message.getKind(), message.getModel(), message.getMemoryMib(), message.getCount());
    }

    private static OutOfServiceMessage encode(OutOfService out) {
        return OutOfServiceMessage.newBuilder()
                .addAllHosts(out.hosts())
                .setOutage(PlacementWire.encode(out.outage()))
                .build();
    }

    private static OutOfService decode(OutOfServiceMessage message) {
        return new OutOfService(message.getHostsList(), PlacementWire.decode(message.getOutage()));
    }

    private static UnknownNameMessage encode(UnknownName unknown) {
        return UnknownNameMessage.newBuilder()
                .setClause(RequestWire.encode(unknown.clause()))
                .setSort(SORT.encode(unknown.sort()))
                .setName(unknown.name())
                .addAllKnown(unknown.known())
                .build();
    }

    private static UnknownName decode(UnknownNameMessage message) {
        return new UnknownName(
                RequestWire.decode(message.getClause()),
                SORT.decode(message.getSort()),
                message.getName(),
                message.getKnownList());
    }

    private static SuggestionMessage encode(Suggestion suggestion) {
        return SuggestionMessage.newBuilder()
                .setRequest(RequestWire.encode(suggestion.request()))
                .addAllChanges(map(suggestion.changes(), AnswerWire::encode))
                .setVerdict(VERDICT.encode(suggestion.verdict()))
                .build();
    }

    private static Suggestion decode(SuggestionMessage message) {
        return new Suggestion(
                RequestWire.decode(message.getRequest()),
                map(message.getChangesList(), AnswerWire::decode),
                VERDICT.decode(message.getVerdict()));
    }

    private static SuggestedChangeMessage encode(Change change) {
        SuggestedChangeMessage.Builder message =
                SuggestedChangeMessage.newBuilder().setKind(CHANGE.encode(change.kind()));
        change.from().map(RequestWire::encode).ifPresent(message::setFrom);
        change.to().map(RequestWire::encode).ifPresent(message::setTo);
        return message.build();
    }

    private static Change decode(SuggestedChangeMessage message) {
        return new Change(
                CHANGE.decode(message.getKind()),
                optional(message.hasFrom(), message.getFrom()).map(RequestWire::decode),
                optional(message.hasTo(), message.getTo()).map(RequestWire::decode));
    }
}
