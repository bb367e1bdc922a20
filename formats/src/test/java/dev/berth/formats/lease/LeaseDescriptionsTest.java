package dev.berth.formats.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Timing;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

class LeaseDescriptionsTest {
    private static final Instant NOW = Instant.parse("2026-03-28T13:00:00Z");
    private static final ZoneId ZURICH = ZoneId.of("Europe/Zurich");
    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    Stream.concat(
                                    RequestFlags.FLAGS.stream(),
                                    Stream.of(
                                            LeaseFlags.TIME,
                                            LeaseFlags.START,
                                            LeaseFlags.WITHIN,
                                            LeaseFlags.DEVICE,
                                            LeaseFlags.USERS,
                                            LeaseFlags.WAIT,
                                            LeaseFlags.MAINTENANCE))
                            .toList());
    private static final String FILE =
            """
            name: transfer
            time: 6h
            start: tomorrow 9:00
            users: [ana, ben]
            nodes:
              - name: sender
                site: east
                cores: 8
                ram: 16
                disk: 1T
                components: [GPU_TeslaT4, nic_connectx_6, {model: NVME_P4510, count: 2}, NVME_P4510]
              - {name: receiver, host: w2, devices: gpu0, components: NIC_Basic, flags: --exclusive}
            """;

    private static LeaseSpec fromFlags(String line) {
        List<Arguments> groups = LeaseFlags.groups(PARSER, ShellWords.split(line));
        return LeaseFlags.spec(
                "demo",
                groups.stream()
                        .flatMap(
                                group -> LeaseFlags.parts(group, RequestFlags.read(group)).stream())
                        .toList(),
                LeaseFlags.together(groups),
                NOW,
                ZURICH);
    }

    private static LeaseFile fromFile(String text) {
        return LeaseFile.read(text.getBytes(StandardCharsets.UTF_8), "lease.yaml", NOW, ZURICH);
    }

    private static List<String> requests(List<LeasePart> parts) {
        return parts.stream().map(part -> RequestFlags.print(part.request())).toList();
    }

    @Test
    void flagsOfTheWholeLeaseStandInAnyGroup() {
        LeaseSpec spec =
                fromFlags(
                        "--gpus=1 --time=6h --users=ana : -c2 --device=a:gpu0,nic1"
                                + " --device=b:gpu[0-1] --within=1d --users=ben");
        assertThat(requests(spec.parts()))
                .containsExactly("--gpus=1", "-c2 --nodelist=a", "-c2 --nodelist=b");
        assertThat(spec.parts().getLast().devices()).containsExactly("gpu0", "gpu1");
        assertThat(spec.users()).containsExactly("ana", "ben");
        assertThat(spec.timing())
                .isEqualTo(
                        new Timing(
                                Duration.ofHours(6),
                                Optional.empty(),
                                Optional.of(NOW.plus(Duration.ofDays(1)))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--gpus=1|say for how long",
                "--time=0|from a second to three years",
                "--time=2h --within=1h|cannot be less than --time",
                "--time=1h : --time=2h|give it once",
                "--time=1h :|between two groups",
                "--time=1h --device=gpu0|a host and its devices",
                "--time=1h -w a --device=b:gpu0|take out -w",
                "--time=1h --maintenance|give -w HOSTS",
                "--time=1h --users=ana,,ben|user names"
            })
    void slipsInFlagsAreNamed(String line, String complaint) {
        assertThatThrownBy(() -> fromFlags(line))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void eachNodeOfAFileIsAPart() {
        LeaseFile file = fromFile(FILE);
        LeaseSpec spec = LeaseFlags.spec(file.name(), file.parts(), file.flags(), NOW, ZURICH);
        assertThat(spec.parts()).extracting(LeasePart::name).containsExactly("sender", "receiver");
        assertThat(requests(spec.parts()))
                .containsExactly(
                        "--site=east --cpus-per-task=8 --mem=16G --tmp=1T"
                                + " --gres=gpu:T4:1,nic:ConnectX-6:1,nvme:P4510:3",
                        "--nodelist=w2 --gres=nic:Basic:1 --exclusive --mem=0");
        assertThat(spec.users()).containsExactly("ana", "ben");
        assertThat(spec.timing().earliest()).contains(Instant.parse("2026-03-29T07:00:00Z"));
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() {
        byte[] saved = ("\uFEFF" + FILE.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE);
        assertThat(LeaseFile.read(saved, "lease.yaml", NOW, ZURICH)).isEqualTo(fromFile(FILE));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cores:|core:|lease.yaml:8|did you mean cores?",
                "GPU_TeslaT4|GPU_TelsaT4|lease.yaml:11|did you mean GPU_TeslaT4?",
                "receiver|sender|lease.yaml:12|two nodes are named sender",
                "host: w2, ||lease.yaml:12|add host",
                "6h|soon|lease.yaml:2|is not a time",
                "9:00|25:00|lease.yaml:3|Invalid time",
                "ram: 16|ram: lots|lease.yaml:9|lots"
            })
    void slipsInAFileAreGivenTheirLine(
            String right, @Nullable String wrong, String place, String complaint) {
        assertThatThrownBy(
                        () -> fromFile(FILE.replace(right, Objects.requireNonNullElse(wrong, ""))))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(place)
                .hasMessageContaining(complaint);
    }
}
