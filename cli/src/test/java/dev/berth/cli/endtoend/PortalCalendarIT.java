package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;

/** The calendar, on a testbed where one host alone has a GPU beside a ConnectX-6. */
final class PortalCalendarIT {
    private static final String TESTBED =
            """
            hosts:
              - name: pine-w[1-2]
                site: pine
                sockets: 1
                cores_per_socket: 16
                memory: 64G
                devices:
                  - {kind: gpu, model: Tesla T4, memory: 16G}
                  - {kind: gpu, model: Tesla T4, memory: 16G}
                  - {kind: nic, model: ConnectX-5}
              - name: oak-w1
                site: oak
                sockets: 1
                cores_per_socket: 16
                memory: 64G
                devices:
                  - {kind: gpu, model: A30, memory: 24G, shards: 4}
                  - {kind: nic, model: ConnectX-6}
            """;

    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void up() {
        lab.write("cluster.yaml", TESTBED);
        lab.output("berth up --cluster cluster.yaml");
    }

    @Test
    void aResearcherBooksAGpuBesideASmartNicForTomorrow() throws IOException {
        String wrap = " --mem=1G --wrap='sleep 600'";
        lab.submit("-J '<img src=x onerror=alert(1)>' -w pine-w1 -G2 -t 300" + wrap);
        lab.submit("-J finetune -w pine-w1 -G2 -t 240" + wrap);
        lab.submit("-J notebook --gres=shard:1 -t 120" + wrap);
        lab.submit("-J serve --gres=shard:2 -t 180" + wrap);
        lab.submit("-J prepare -w pine-w2 -c4 -t 200" + wrap);
        lab.output("berth lease create firmware --maintenance -w pine-w2 --start=+14h --time=3h");
        lab.output("berth lease create class --device=pine-w2:gpu0 --start=+5h --time=6h");
        lab.output("berth drain pine-w1:nic0 --reason='link flaps'");
        try (Browser browser = new Browser(lab)) {
            browser.open("/calendar");
            assertThat(browser.find("#chart").getDomProperty("textContent"))
                    .contains(
                            "(UTC+05:30)",
                            "Job 1 <img src=x",
                            "Planned 2 finetune",
                            "25% · Job 3",
                            "50% · Job 4",
                            "4 CPUs · Job 5",
                            "Lease class",
                            "Maintenance firmware",
                            "link flaps");
            browser.photograph("calendar");

            browser.find("[name=gpu]").sendKeys("Any");
            browser.find("[name=nic]").sendKeys("ConnectX-6");
            browser.find("[name=time]").sendKeys("6h");
            browser.find("[name=start]").sendKeys("tomorrow 9:00", Keys.ENTER);
            browser.awaitText("#slot-1", "09:00 to");
            assertThat(browser.find("#offers").getText()).contains("oak-w1 at oak", "15:00");
            browser.photograph("calendar-slots");
            browser.find("#name").sendKeys("class", Keys.ENTER);
            browser.awaitText("#refusal", "Choose another name");
            browser.find("#name").sendKeys("-b", Keys.ENTER);
            browser.awaitText("#outcome", "Booked, as it was shown");
            String name = browser.find("h1").getText().substring("Lease ".length());
            assertThat(lab.output("TZ=UTC berth lease show --json -- " + name))
                    .contains("T03:30:00", "T09:30:00", "oak-w1");

            browser.find("[name=time]").sendKeys("+2h", Keys.ENTER);
            browser.awaitText("#lease", "17:00");
            browser.photograph("lease");
            browser.find("#release").click();
            browser.driver.switchTo().alert().accept();
            browser.awaitText("#lease", "ended");

            browser.open("/calendar?gpu=A30&time=1h&within=2h");
            browser.awaitText("#offers", "No slot in that time");
            browser.photograph("calendar-none");
            lab.output("scancel 3 4");
            browser.awaitText("#moved", "The slots have changed");
            assertThat(browser.find("#slot-1").getText()).contains("Now to");
        }
    }

    @Test
    void aBookingIsTheSlotThatWasShownOrSaysThatItIsNot() {
        Web web = new Web(lab);
        String search = "/calendar?gpu=any&time=2h&start=%2B1d";
        List<String> slots = slots(web.get(search));
        assertThat(slots).hasSize(2);
        String oak = slots.stream().filter(slot -> slot.contains("oak")).findFirst().orElseThrow();
        String pine = slots.get(1 - slots.indexOf(oak));

        assertThat(landing(post(web, search, "name=one&slot=" + encode(pine))))
                .isEqualTo("/leases/one?done=booked");
        assertThat(landing(post(web, search, "name=two&slot=" + encode(pine))))
                .isEqualTo("/leases/two?done=changed");
        // Other hosts are free, and it takes none of them.
        HttpResponse<String> taken = post(web, search, "name=three&slot=" + encode(pine));
        assertThat(taken.statusCode()).isEqualTo(409);
        assertThat(taken.body()).contains("has just been taken", "value=\"three\"");
        assertThat(landing(post(web, search, "name=three&slot=" + encode(oak))))
                .isEqualTo("/leases/three?done=booked");

        assertThat(landing(post(web, "/calendar?gpu=A30&time=2d", "name=four&slot=wait")))
                .isEqualTo("/leases/four?done=joined");
        assertThat(web.get("/leases")).contains("Place 1 in line", "4 in all");
        assertThat(post(web, "/leases/four", "id=1&action=release").body())
                .contains("this one has its name now");
        assertThat(post(web, "/leases/one", "id=1&time=soon").body())
                .contains("It stays as it is", "value=\"soon\"");
        assertThat(landing(post(web, "/leases/three", "id=3&action=release"))).endsWith("released");
        lab.await("berth lease show four | grep -q 'is active'");
    }

    @Test
    void aSearchIsExplainedAndTheTimelineFiltered() {
        Web web = new Web(lab);
        assertThat(web.get("/calendar?gpu=Tesla+T4&nic=ConnectX-6"))
                .contains("This cannot be booked", "What would work")
                .doesNotContain("id=\"wait\"");
        assertThat(
                        slots(
                                web.get(
                                        "/calendar?request="
                                                + encode("--site=pine -G1 : --site=oak -G1"))))
                .singleElement()
                .asString()
                .contains("pine-w", "oak-w1");
        assertThat(web.get("/calendar?request=--gpsu%3D1"))
                .contains("id=\"fault\"", "value=\"--gpsu=1\"");
        assertThat(web.get("/calendar?request=-t5&time=6h")).contains("clear one of them");
        assertThat(web.get("/calendar?site=pine&span=week"))
                .contains("Hosts 1 to 2 of 2")
                .doesNotContain("/hosts/oak-w1");
        assertThat(web.get("/calendar?model=A30&host=OAK"))
                .contains("Hosts 1 to 1 of 1")
                .doesNotContain("nic0");
        assertThat(web.send("GET", "/calendar?from=9999-01-01T00:00:00Z", "").statusCode())
                .isEqualTo(400);
        assertThat(web.send("GET", "/leases/none", "").statusCode()).isEqualTo(404);
    }

    private static List<String> slots(String page) {
        return Pattern.compile("name=\"slot\" value=\"([^\"]+ [^\"]+)\"")
                .matcher(page)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private static String landing(HttpResponse<String> response) {
        return response.headers().firstValue("Location").orElse(response.body());
    }

    private static HttpResponse<String> post(Web web, String path, String form) {
        return web.bare(
                "POST",
                path,
                form,
                "Authorization",
                "Bearer " + web.token,
                "Content-Type",
                "application/x-www-form-urlencoded");
    }
}
