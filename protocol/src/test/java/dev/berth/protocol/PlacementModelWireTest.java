package dev.berth.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.wire.AnswerMessage;
import dev.berth.protocol.wire.ClusterMessage;
import dev.berth.protocol.wire.HostViewMessage;
import dev.berth.protocol.wire.RequestMessage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

class PlacementModelWireTest {
    @Test
    void requestsComeBackTheSame() throws Exception {
        roundTrips(
                Request.class, RequestWire::encode, RequestMessage.parser(), RequestWire::decode);
    }

    @Test
    void answersComeBackTheSame() throws Exception {
        roundTrips(Answer.class, AnswerWire::encode, AnswerMessage.parser(), AnswerWire::decode);
    }

    @Test
    void clustersComeBackTheSame() throws Exception {
        roundTrips(
                Cluster.class, ClusterWire::encode, ClusterMessage.parser(), ClusterWire::decode);
    }

    @Test
    void hostViewsComeBackTheSame() throws Exception {
        roundTrips(HostView.class, HostWire::encode, HostViewMessage.parser(), HostWire::decode);
    }

    @Test
    void alikeHostsShareTheirHardware() {
        List<Host> hosts = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            hosts.add(Host.of("host" + i, Hardware.builder().cores(2, 2 + i % 2, 2).build()));
        }
        ClusterMessage message = ClusterWire.encode(Cluster.of(hosts));
        assertThat(message.getSharedHardwareCount()).isEqualTo(2);
        assertThat(message.getSerializedSize()).isLessThan(20 * hosts.size());
        List<Host> decoded = ClusterWire.decode(message).hosts();
        assertThat(decoded).isEqualTo(hosts);
        assertThat(decoded.get(9_999).hardware()).isSameAs(decoded.get(1).hardware());

        List<HostView> views = hosts.stream().limit(4).map(HostView::empty).toList();
        List<HostView> decodedViews = HostWire.decode(HostWire.encode(views));
        assertThat(decodedViews).isEqualTo(views);
        assertThat(decodedViews.get(2).host().hardware())
                .isSameAs(decodedViews.get(0).host().hardware());
    }

    @Test
    void deepFeatureExpressionsCanBeReadBack() throws Exception {
        FeatureExpression expression = FeatureExpression.has("fast");
        for (int i = 0; i < 120; i++) {
            expression = FeatureExpression.not(expression);
        }
        Request request = Request.of(new Features(expression));
        byte[] stored = RequestWire.encode(request).toByteArray();
        assertThat(RequestWire.decode(RequestMessage.parseFrom(stored))).isEqualTo(request);
    }

    @Test
    void storedBytesKeepTheirMeaning() throws Exception {
        assertThat(decode("0a0a0a062a04080110131001"))
                .isEqualTo(Request.of(new Closeness(Closeness.Between.GPUS, Link.PIX)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0a0a0a062a04080110631001", // link 99
                "0a080a042a0208011001", // no link
                "0a060a027a001001", // requirement 15
                "0a0c0a0842060a04080220011001" // NOT without its operand
            })
    void whatIsNotUnderstoodIsRefusedRatherThanGuessed(String stored) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> decode(stored))
                .withMessageContaining("newer version");
    }

    private static Request decode(String hex) throws InvalidProtocolBufferException {
        return RequestWire.decode(RequestMessage.parseFrom(HexFormat.of().parseHex(hex)));
    }

    private static <T, M extends Message> void roundTrips(
            Class<T> type, Function<T, M> encode, Parser<M> parser, Function<M, T> decode)
            throws InvalidProtocolBufferException {
        Samples samples = new Samples();
        for (int i = 0; i < 300; i++) {
            T value = samples.of(type);
            T back = decode.apply(parser.parseFrom(encode.apply(value).toByteArray()));
            // The text also shows the order of sets and maps, which equality ignores.
            assertThat(back).isEqualTo(value).hasToString(value.toString());
        }
    }
}
