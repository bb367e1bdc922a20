package dev.berth.protocol;

import static dev.berth.protocol.Wire.ids;
import static dev.berth.protocol.Wire.map;

import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Distribution;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.protocol.wire.AgreementMessage;
import dev.berth.protocol.wire.AlternativeMessage;
import dev.berth.protocol.wire.BetweenCode;
import dev.berth.protocol.wire.ClauseMessage;
import dev.berth.protocol.wire.ClosenessMessage;
import dev.berth.protocol.wire.CountMessage;
import dev.berth.protocol.wire.DeviceFilterMessage;
import dev.berth.protocol.wire.DeviceScopeCode;
import dev.berth.protocol.wire.DevicesMessage;
import dev.berth.protocol.wire.DistributionMessage;
import dev.berth.protocol.wire.FeatureExpressionMessage;
import dev.berth.protocol.wire.FeatureOperatorCode;
import dev.berth.protocol.wire.FeatureTermMessage;
import dev.berth.protocol.wire.HostCountMessage;
import dev.berth.protocol.wire.IdSetMessage;
import dev.berth.protocol.wire.NamesMessage;
import dev.berth.protocol.wire.OptionCode;
import dev.berth.protocol.wire.PinningMessage;
import dev.berth.protocol.wire.PinningModeCode;
import dev.berth.protocol.wire.PinningTargetCode;
import dev.berth.protocol.wire.QuantityCode;
import dev.berth.protocol.wire.RankOrderCode;
import dev.berth.protocol.wire.RequestMessage;
import dev.berth.protocol.wire.RequirementMessage;
import dev.berth.protocol.wire.SameAttributeMessage;
import dev.berth.protocol.wire.SelectionMessage;
import dev.berth.protocol.wire.SelectorCode;
import dev.berth.protocol.wire.ShareMessage;
import dev.berth.protocol.wire.ShareUnitCode;
import dev.berth.protocol.wire.SourceCode;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Maps requests and their clauses. */
public final class RequestWire {
    private static final EnumWire<Origin.Source, SourceCode> SOURCE =
            new EnumWire<>(Origin.Source.class, SourceCode.class);
    private static final EnumWire<Quantity, QuantityCode> QUANTITY =
            new EnumWire<>(Quantity.class, QuantityCode.class);
    private static final EnumWire<Devices.Scope, DeviceScopeCode> SCOPE =
            new EnumWire<>(Devices.Scope.class, DeviceScopeCode.class);
    private static final EnumWire<Share.Unit, ShareUnitCode> UNIT =
            new EnumWire<>(Share.Unit.class, ShareUnitCode.class);
    private static final EnumWire<Closeness.Between, BetweenCode> BETWEEN =
            new EnumWire<>(Closeness.Between.class, BetweenCode.class);
    private static final EnumWire<Option.Kind, OptionCode> OPTION =
            new EnumWire<>(Option.Kind.class, OptionCode.class);
    private static final EnumWire<Names.Selector, SelectorCode> SELECTOR =
            new EnumWire<>(Names.Selector.class, SelectorCode.class);
    private static final EnumWire<FeatureExpression.Operator, FeatureOperatorCode> OPERATOR =
            new EnumWire<>(FeatureExpression.Operator.class, FeatureOperatorCode.class);
    private static final EnumWire<Distribution.Order, RankOrderCode> ORDER =
            new EnumWire<>(Distribution.Order.class, RankOrderCode.class);
    private static final EnumWire<Pinning.Target, PinningTargetCode> TARGET =
            new EnumWire<>(Pinning.Target.class, PinningTargetCode.class);
    private static final EnumWire<Pinning.Mode, PinningModeCode> MODE =
            new EnumWire<>(Pinning.Mode.class, PinningModeCode.class);

    private RequestWire() {}

    public static RequestMessage encode(Request request) {
        return RequestMessage.newBuilder().addAllClauses(encode(request.clauses())).build();
    }

    public static Request decode(RequestMessage message) {
        return new Request(decode(message.getClausesList()));
    }

    static List<ClauseMessage> encode(List<Clause> clauses) {
        return map(clauses, RequestWire::encode);
    }

    static List<Clause> decode(List<ClauseMessage> messages) {
        return map(messages, RequestWire::decode);
    }

    static ClauseMessage encode(Clause clause) {
        return ClauseMessage.newBuilder()
                .setRequirement(encode(clause.requirement()))
                .setSource(SOURCE.encode(clause.origin().source()))
                .setText(clause.origin().text())
                .build();
    }

    static Clause decode(ClauseMessage message) {
        return new Clause(
                decode(message.getRequirement()),
                new Origin(SOURCE.decode(message.getSource()), message.getText()));
    }

    private static RequirementMessage.Builder encode(Requirement requirement) {
        RequirementMessage.Builder message = RequirementMessage.newBuilder();
        return switch (requirement) {
            case Count count ->
                    message.setCount(
                            CountMessage.newBuilder()
                                    .setQuantity(QUANTITY.encode(count.quantity()))
                                    .setValue(count.value()));
            case HostCount range ->
                    message.setHostCount(
                            HostCountMessage.newBuilder().setMin(range.min()).setMax(range.max()));
            case Devices devices ->
                    message.setDevices(
                            DevicesMessage.newBuilder()
                                    .setScope(SCOPE.encode(devices.scope()))
                                    .addAllAlternatives(
                                            map(devices.alternatives(), RequestWire::encode)));
            case Share share ->
                    message.setShare(
                            ShareMessage.newBuilder()
                                    .setUnit(UNIT.encode(share.unit()))
                                    .setAmount(share.amount())
                                    .setType(share.type()));
            case Closeness closeness ->
                    message.setCloseness(
                            ClosenessMessage.newBuilder()
                                    .setBetween(BETWEEN.encode(closeness.between()))
                                    .setLink(HardwareWire.LINK.encode(closeness.link())));
            case Option option -> message.setOption(OPTION.encode(option.kind()));
            case Names names ->
                    message.setNames(
                            NamesMessage.newBuilder()
                                    .setSelector(SELECTOR.encode(names.selector()))
                                    .addAllNames(names.names()));
            case Features features ->
                    message.setFeatures(
                            addTerms(features.expression(), FeatureExpressionMessage.newBuilder()));
            case DeviceFilter filter ->
                    message.setDeviceFilter(
                            DeviceFilterMessage.newBuilder()
                                    .setKind(filter.kind())
                                    .setLanguage(filter.language())
                                    .setText(filter.text()));
            case Agreement agreement ->
                    message.setAgreement(
                            AgreementMessage.newBuilder()
                                    .addAllSelections(agreement.selections())
                                    .setAttribute(agreement.attribute()));
            case SameAttribute same ->
                    message.setSameAttribute(
                            SameAttributeMessage.newBuilder()
                                    .addAllKinds(same.kinds())
                                    .setAttribute(same.attribute()));
            case Distribution order ->
                    message.setDistribution(
                            DistributionMessage.newBuilder()
                                    .setHosts(ORDER.encode(order.hosts()))
                                    .setHostBlock(order.hostBlock())
                                    .setSockets(ORDER.encode(order.sockets())));
            case Pinning pinning -> message.setPinning(encode(pinning));
        };
    }

    private static Requirement decode(RequirementMessage message) {
        return switch (message.getKindCase()) {
            case COUNT ->
                    new Count(
                            QUANTITY.decode(message.getCount().getQuantity()),
                            message.getCount().getValue());
            case HOST_COUNT ->
                    new HostCount(message.getHostCount().getMin(), message.getHostCount().getMax());
            case DEVICES ->
                    new Devices(
                            SCOPE.decode(message.getDevices().getScope()),
                            map(message.getDevices().getAlternativesList(), RequestWire::decode));
            case SHARE ->
                    new Share(
                            UNIT.decode(message.getShare().getUnit()),
                            message.getShare().getAmount(),
                            message.getShare().getType());
            case CLOSENESS ->
                    new Closeness(
                            BETWEEN.decode(message.getCloseness().getBetween()),
                            HardwareWire.LINK.decode(message.getCloseness().getLink()));
            case OPTION -> new Option(OPTION.decode(message.getOption()));
            case NAMES ->
                    new Names(
                            SELECTOR.decode(message.getNames().getSelector()),
                            message.getNames().getNamesList());
            case FEATURES -> new Features(decode(message.getFeatures()));
            case DEVICE_FILTER ->
                    new DeviceFilter(
                            message.getDeviceFilter().getKind(),
                            message.getDeviceFilter().getLanguage(),
                            message.getDeviceFilter().getText());
            case SAME_ATTRIBUTE ->
                    new SameAttribute(
                            message.getSameAttribute().getKindsList(),
                            message.getSameAttribute().getAttribute());
            case AGREEMENT ->
                    new Agreement(
                            message.getAgreement().getSelectionsList(),
                            message.getAgreement().getAttribute());
            case DISTRIBUTION ->
                    new Distribution(
                            ORDER.decode(message.getDistribution().getHosts()),
                            message.getDistribution().getHostBlock(),
                            ORDER.decode(message.getDistribution().getSockets()));
            case PINNING -> decode(message.getPinning());
            case KIND_NOT_SET -> throw Wire.unknown("requirement");
        };
    }

    private static AlternativeMessage encode(Devices.Alternative alternative) {
        AlternativeMessage.Builder message =
                AlternativeMessage.newBuilder()
                        .setKind(alternative.kind())
                        .setType(alternative.type())
                        .setCount(alternative.count());
        alternative
                .selection()
                .ifPresent(
                        selection ->
                                message.setSelection(
                                        SelectionMessage.newBuilder()
                                                .setName(selection.name())
                                                .setLanguage(selection.language())
                                                .addAllPredicates(selection.predicates())));
        return message.build();
    }

    private static Devices.Alternative decode(AlternativeMessage message) {
        SelectionMessage selection = message.getSelection();
        return new Devices.Alternative(
                message.getKind(),
                message.getType(),
                message.getCount(),
                message.hasSelection()
                        ? Optional.of(
                                new Devices.Selection(
                                        selection.getName(),
                                        selection.getLanguage(),
                                        selection.getPredicatesList()))
                        : Optional.empty());
    }

    private static PinningMessage encode(Pinning pinning) {
        PinningMessage.Builder message =
                PinningMessage.newBuilder()
                        .setTarget(TARGET.encode(pinning.target()))
                        .setMode(MODE.encode(pinning.mode()))
                        .setCount(pinning.count());
        for (IdSet set : pinning.sets()) {
            message.addSets(IdSetMessage.newBuilder().addAllIds(ids(set)));
        }
        return message.build();
    }

    private static Pinning decode(PinningMessage message) {
        return new Pinning(
                TARGET.decode(message.getTarget()),
                MODE.decode(message.getMode()),
                message.getCount(),
                map(message.getSetsList(), set -> IdSet.copyOf(set.getIdsList())));
    }

    private static FeatureExpressionMessage.Builder addTerms(
            FeatureExpression expression, FeatureExpressionMessage.Builder message) {
        for (FeatureExpression operand : expression.operands()) {
            addTerms(operand, message);
        }
        return message.addTerms(
                FeatureTermMessage.newBuilder()
                        .setOperator(OPERATOR.encode(expression.operator()))
                        .setFeature(expression.feature())
                        .setCount(expression.count())
                        .setOperandCount(expression.operands().size()));
    }

    private static FeatureExpression decode(FeatureExpressionMessage message) {
        List<FeatureExpression> stack = new ArrayList<>();
        for (FeatureTermMessage term : message.getTermsList()) {
            if (term.getOperandCount() < 0 || term.getOperandCount() > stack.size()) {
                throw Wire.unknown("feature operand");
            }
            List<FeatureExpression> operands =
                    stack.subList(stack.size() - term.getOperandCount(), stack.size());
            FeatureExpression expression =
                    new FeatureExpression(
                            OPERATOR.decode(term.getOperator()),
                            term.getFeature(),
                            term.getCount(),
                            operands);
            operands.clear();
            stack.add(expression);
        }
        if (stack.size() != 1) {
            throw Wire.unknown("feature operator");
        }
        return stack.getFirst();
    }
}
