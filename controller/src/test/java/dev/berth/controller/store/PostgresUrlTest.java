package dev.berth.controller.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.Map;

/** URLs as libpq's users write them. None is connected to. */
final class PostgresUrlTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    postgresql://ann:secret@db:6000/jobs?sslmode=require | db:6000/jobs            | secret
                    postgres://ann:a%40b%2F+%25:c@db/my%20jobs           | db:5432/my+jobs         | a@b/+%:c
                    postgresql://ann:a@b#c@[::1]/                        | [::1]:5432/ann          | a@b#c
                    postgresql://ann@one,two:6000/jobs                   | one:5432,two:6000/jobs  | outer
                    postgresql:///jobs?host=db&port=7&password=a%26b     | db:7/jobs               | a&b
                    postgresql://?dbname=jobs&connect_timeout=9          | localhost:5432/jobs     | outer
                    """)
    void isRead(String url, String address, String password) {
        PostgresUrl read = PostgresUrl.parse(url + "\r\n", Map.of("PGPASSWORD", "outer"));
        assertThat(read.jdbc()).isEqualTo("jdbc:postgresql://" + address);
        assertThat(read.properties()).containsEntry("password", password);
        assertThat(read.toString()).doesNotContain(password);
    }

    @Test
    void withoutAPasswordTheDriverIsLeftToFindOne() {
        assertThat(
                        PostgresUrl.parse("postgresql://ann@db/jobs?sslrootcert=/ca.pem", Map.of())
                                .properties())
                .isEqualTo(Map.of("user", "ann", "sslrootcert", "/ca.pem"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    mysql://ann:secret@db/jobs              | is not of the form
                    postgresql://ann:secret/x@db/jobs       | write / as %2F
                    postgresql://ann:12?secret@db/jobs      | ? as %3F
                    postgresql://ann:secret%@db/jobs        | %25
                    postgresql://ann:secret/jobs            | A password ends in @
                    postgresql://db:99999/jobs              | port
                    postgresql://db/jobs?password=a&secret  | NAME=VALUE
                    postgresql://db/jobs?secret=1           | sslrootcert
                    postgresql://db/jobs?sslmode=secret     | verify-full
                    postgresql:///jobs?host=/run/postgresql | Unix socket
                    """)
    void isRefusedWithoutBeingQuoted(String url, String words) {
        assertThatThrownBy(() -> PostgresUrl.parse(url, Map.of()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("secret");
    }
}
