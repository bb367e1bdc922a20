package dev.berth.formats.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Source;
import dev.berth.placement.view.ClusterView;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

class NotificationSettingsTest {
    private static ClusterView read(String text) {
        return ClusterSources.read(List.of(Source.of("f", text.getBytes(StandardCharsets.UTF_8))));
    }

    private static ClusterView with(String key, String value) {
        return read("hosts: [{name: a}]\nsettings: {" + key + ": '" + value + "'}");
    }

    @ParameterizedTest
    @CsvSource({
        "webhook, https://lab.test:8443/a?b=c#d",
        "mail_server, smtp.lab.test",
        "mail_server, [::1]:25",
        "mail_from, no-reply+berth@lab.test",
        "mail_domain, lab.test"
    })
    void aSoundOneIsKeptAndWrittenBack(String key, String value) {
        assertThat(read(ClusterFileWriter.write(with(key, value))).cluster().settings().carried())
                .isEqualTo(Map.of(key, value));
    }

    @ParameterizedTest
    @CsvSource({
        "webhook, lab.test/hook",
        "webhook, ftp://lab.test",
        "webhook, https://me:word@lab.test",
        "mail_server, lab.test:70000",
        "mail_server, smtp://lab.test",
        "mail_server, lab.test:",
        "mail_from, Berth <berth@lab.test>",
        "mail_domain, @lab.test"
    })
    void anUnsoundOneGetsItsLineAndAnExample(String key, String value) {
        assertThatThrownBy(() -> with(key, value))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("f:2: " + key, "as in");
    }
}
