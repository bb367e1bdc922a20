package dev.berth.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.agent.discovery.Discovery;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.Outage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class KnownCardsTest {
    @TempDir Path folder;

    /** Each card is "UUID@address", named by its position as a fresh discovery would. */
    private Discovery afterRestart(String... cards) throws IOException {
        Hardware.Builder hardware = Hardware.builder().cores(1, 2, 1);
        for (int at = 0; at < cards.length; at++) {
            String[] ids = cards[at].split("@", -1);
            hardware.device(
                    Device.builder("gpu" + at, "gpu")
                            .uuid(ids[0])
                            .pciAddress(ids[1])
                            .index(at)
                            .build());
        }
        hardware.link("gpu0", "gpu1", Link.NV2);
        return new KnownCards(folder.resolve("cards"), true)
                .reconcile(new Discovery(Host.of("a", hardware.build()), List.of(), List.of()));
    }

    private static List<String> cards(Discovery found) {
        return found.host().hardware().devices().stream()
                .map(card -> card.name() + "=" + card.uuid() + "#" + card.index().orElse(-1))
                .toList();
    }

    @Test
    void aLostCardIsListedAndRenamesNoOther() throws IOException {
        afterRestart("A@1", "B@2", "C@3");
        Discovery without = afterRestart("B@2", "C@3");

        assertThat(cards(without)).containsExactly("gpu1=B#0", "gpu2=C#1", "gpu0=A#-1");
        assertThat(without.outages()).containsExactly(new Outage("gpu0", KnownCards.MISSING));
        assertThat(without.host().hardware().link("gpu1", "gpu2")).isEqualTo(Link.NV2);
        assertThat(afterRestart("A@1", "B@2", "C@3").outages()).isEmpty();
    }

    @Test
    void aReplacementTakesItsSlotsNameAndANewCardAFreeOne() throws IOException {
        afterRestart("A@2", "B@3");
        assertThat(cards(afterRestart("N@1", "A@2", "R@3")))
                .containsExactly("gpu2=N#0", "gpu0=A#1", "gpu1=R#2");
    }
}
