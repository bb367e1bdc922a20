package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.net.http.HttpResponse;

/** Who gets into the portal, and from where. */
final class PortalAccessIT {
    @RegisterExtension final Lab lab = new Lab();

    @Test
    void anAddressSignsInOnceAndOtherSitesCanDoNothing() {
        lab.up();
        Web web = new Web(lab);
        assertThat(web.origin).startsWith("http://127.0.0.1:");
        assertThat(web.bare("GET", "/", "").statusCode()).isEqualTo(401);

        String path = lab.output("berth portal").substring(web.origin.length());
        String cookie = web.bare("GET", path, "").headers().firstValue("Set-Cookie").orElseThrow();
        assertThat(cookie).contains("HttpOnly", "SameSite=Lax");
        assertThat(web.bare("GET", path, "").statusCode()).isEqualTo(401);
        cookie = cookie.substring(0, cookie.indexOf(';'));
        HttpResponse<String> page = web.bare("GET", "/", "", "Cookie", cookie);
        assertThat(page.statusCode()).isEqualTo(200);

        String revision = page.headers().firstValue("Berth-Revision").orElseThrow();
        assertThat(
                        web.bare("GET", "/", "", "Cookie", cookie, "Berth-Revision", revision)
                                .statusCode())
                .isEqualTo(204);
        lab.output("berth drain n1 --reason=fan");
        assertThat(
                        web.bare("GET", "/", "", "Cookie", cookie, "Berth-Revision", revision)
                                .statusCode())
                .isEqualTo(200);

        assertThat(web.bare("POST", "/sign-out", "", "Cookie", cookie).statusCode()).isEqualTo(403);
        assertThat(
                        web.bare(
                                        "POST",
                                        "/sign-out",
                                        "",
                                        "Cookie",
                                        cookie,
                                        "Origin",
                                        "http://127.0.0.1:1")
                                .statusCode())
                .isEqualTo(403);
        assertThat(lab.output("curl -s --noproxy '*' -H 'Host: other.example' " + web.origin))
                .contains("\"status\":421");

        // Sessions, tokens and the port all outlast the daemon.
        lab.output("berth down && berth up --cluster cluster.yaml");
        assertThat(
                        web.bare("POST", "/sign-out", "", "Cookie", cookie, "Origin", web.origin)
                                .statusCode())
                .isEqualTo(303);
        assertThat(web.bare("GET", "/", "", "Cookie", cookie).statusCode()).isEqualTo(401);
        assertThat(web.get("/")).contains("<title>");
        assertThat(lab.run("grep -rlF -- " + web.token + " $BERTH_HOME").output()).isEmpty();
        lab.output("berth token --revoke=$(berth token --list | awk '$3 == \"api\" {print $1}')");
        assertThat(web.send("GET", "/", "").statusCode()).isEqualTo(401);
    }

    @Test
    void beyondLoopbackItNeedsTlsOrAProxy() throws IOException {
        lab.up();
        int port = ClusterIT.freePort();
        assertThat(lab.run("berth portal --listen=0.0.0.0:" + port).error())
                .contains("in the clear");
        String tls =
                "berth portal --listen=" + port + " --tls-certificate=chain.pem --tls-key=key.pem";
        assertThat(lab.run(tls).error()).contains("no such file");
        lab.output(
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout"
                        + " key.pem -out chain.pem -subj /CN=portal -addext"
                        + " subjectAltName=IP:127.0.0.1");
        assertThat(lab.output("curl -si --noproxy '*' --cacert chain.pem \"$(" + tls + ")\""))
                .contains("303", "Secure");
        assertThat(
                        lab.output(
                                "berth portal --listen="
                                        + port
                                        + " --proxy=https://Berth.example.org/"))
                .startsWith("https://berth.example.org/sign-in/");
        lab.output("berth portal --stop");
        assertThat(lab.output("berth portal")).startsWith("http://127.0.0.1:");
    }
}
