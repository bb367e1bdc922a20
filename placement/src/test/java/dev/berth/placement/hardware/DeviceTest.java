package dev.berth.placement.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.berth.placement.request.Requirement.Share;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

class DeviceTest {
    private static final Device CARD =
            Device.builder("gpu0", "GPU")
                    .model("A100")
                    .type("big")
                    .uuid("GPU-1")
                    .pciAddress("0000:3b:00.0")
                    .file("/dev/nvidia0")
                    .index(3)
                    .memoryMib(40)
                    .cpus(IdSet.of(1))
                    .shards(4)
                    .dedicated(true)
                    .onlyByType(true)
                    .attribute("ecc", new Attribute.Truth(true))
                    .attribute("id:serial", new Attribute.Whole(7))
                    .build();

    @Test
    void aCopyKeepsEverything() {
        assertThat(CARD.toBuilder().build()).isEqualTo(CARD);
        assertThat(CARD.toBuilder().name("other").build().name()).isEqualTo("other");
        assertThat(CARD.kind()).isEqualTo(Device.GPU);
    }

    @Test
    void anAnonymousCopyLosesOnlyWhatTellsLikeCardsApart() {
        Device anonymous = CARD.anonymous();
        assertThat(List.of(anonymous.uuid(), anonymous.pciAddress())).containsOnly("");
        assertThat(anonymous.attributes()).containsOnlyKeys("ecc");
        assertThat(anonymous.index()).hasValue(3);
    }

    @Test
    void theTypeStandsInForAnUnknownModel() {
        assertThat(CARD.attribute(Device.MODEL)).contains(new Attribute.Text("A100"));
        assertThat(CARD.toBuilder().model("").build().attribute(Device.MODEL))
                .contains(new Attribute.Text("big"));
    }

    @Test
    void aShareIsRoundedUpToShardsAndIsOtherwiseExact() {
        Device uncut = CARD.toBuilder().shards(0).build();
        Share size = new Share(Share.Unit.MIB, 11, "");
        assertThat(CARD.fraction(size.unitsOf(CARD))).isEqualTo(0.5);
        assertThat(uncut.fraction(size.unitsOf(uncut))).isEqualTo(11.0 / 40);
        assertThat(new Share(Share.Unit.SHARDS, 1, "").unitsOf(uncut)).isZero();
        assertThat(new Share(Share.Unit.MIB, 40, "").unitsOf(CARD)).isEqualTo(4);
        assertThat(new Share(Share.Unit.MIB, 41, "").unitsOf(CARD)).isZero();
    }

    @Test
    void linksAreReadAsNvidiaWritesThem() {
        assertThat(
                        Stream.of("nv", " SOC ", "Nv12", "pix")
                                .map(Link::parse)
                                .map(Optional::orElseThrow))
                .containsExactly(Link.NV1, Link.SYS, Link.NV12, Link.PIX);
        assertThat(Link.parse("NV19")).isEmpty();
        assertThat(List.of(Link.bonded(1), Link.bonded(19))).containsExactly(Link.NV1, Link.NV18);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Link.bonded(0))
                .withMessageContaining("at least one");
    }
}
