package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The cluster page, the host page, and the diagram as a file. */
final class HardwarePagesIT {
    private static final String UP =
            "berth up --cluster " + Lab.CHECKOUT.resolve("examples/campus.yaml");
    private static final String TOGETHER = "/?gpu=NVIDIA+A30&nic=ConnectX-6";
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @RegisterExtension final Lab lab = new Lab();

    private static List<String> hosts(String page) {
        return Pattern.compile("data-host=\"([^\"]+)")
                .matcher(page)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private String start(String name, String flags) {
        return lab.submit("-t 6:00:00 -J '" + name + "' " + flags + " --wrap 'sleep 600'");
    }

    @Test
    void aFilterListsOnlyHostsThatCouldStartTheJob() {
        lab.output(UP);
        Web web = new Web(lab);
        assertThat(hosts(web.get(TOGETHER))).containsExactly("edge2");
        assertThat(hosts(web.get(TOGETHER + "&site=south"))).isEmpty();
        assertThat(hosts(web.get("/?request=--gpus=8+-x+hgx1"))).containsExactly("hgx2");
        assertThat(hosts(web.get("/?request=--gpus=2+--gpu-link=NV")))
                .containsExactly("hgx1", "hgx2");
        assertThat(hosts(web.get("/?gpu=*&name=EDGE&request=-x+edge1"))).containsExactly("edge2");
        assertThat(hosts(web.get("/?request=-w+net1"))).containsExactly("net1");
        assertThat(web.get("/?request=--gpsu=2")).contains("notice bad sentence", "--gpsu");
        assertThat(web.send("GET", "/hosts/nowhere", "").statusCode()).isEqualTo(404);

        // Free now, but booked before a long job would end.
        lab.output("berth lease create soon --start=now+2hours --time=1h -w edge2 --gres=gpu:1");
        assertThat(hosts(web.get(TOGETHER + "&request=--time=30"))).containsExactly("edge2");
        assertThat(hosts(web.get(TOGETHER + "&request=--time=300"))).isEmpty();

        // Both cards are free, and no core is.
        start("solver", "-w edge2 -c 32 -t 20");
        assertThat(hosts(web.get(TOGETHER + "&request=--time=30"))).isEmpty();
        lab.output("berth drain hgx2 --reason=firmware");
        assertThat(hosts(web.get("/?state=out"))).containsExactly("hgx2");
        assertThat(web.get("/hosts/hgx2")).contains("firmware");

        assertThat(lab.output("berth inventory --svg edge2"))
                .startsWith("<svg")
                .contains("job 1 solver")
                .doesNotContain("hgx1");
        assertThat(lab.output("berth place --svg --gpus=8"))
                .contains("The wiring of hgx1", "this placement");
        Lab.Result never = lab.run("berth place --svg --gpus=9 -N1");
        assertThat(never.status()).isEqualTo(4);
        assertThat(never.output()).isEmpty();
    }

    /** It also takes the README's picture: copy cli/target/screenshots/portal.png to docs. */
    @Test
    void fromTheClusterToAHostsWiring() throws IOException {
        lab.output(UP);
        lab.output("berth drain hgx1:gpu7 --reason='ECC errors, awaiting a replacement'");
        start("llama-finetune", "-w hgx1 --gres=gpu:4,nic:2 -c 40 --mem=800G");
        lab.output("berth lease create workshop --time=4h -w hgx1 --gres=gpu:1 -c 8 --mem=128G");
        start("protein-fold", "-w hgx1 --gres=gpu:1,nic:1 -c 16 --mem=256G");
        start("notebook", "-w hgx1 --gpu-share=20G -c 4 --mem=32G");
        start("embed-server", "-w hgx1 --gpu-share=40G -c 6 --mem=64G");
        start(MARKUP, "-w edge1 --gpus=1");
        lab.output("berth drain net1 --reason='new cables'");
        try (Browser browser = new Browser(lab)) {
            browser.awaitText("[data-host=edge1]", "<img");
            browser.photograph("cluster");
            browser.find("select[name=gpu]").sendKeys("NVIDIA A30");
            browser.find("select[name=nic]").sendKeys("ConnectX-6");
            browser.awaitText("#count", "1 host can give this now");
            start("packet-filter", "--gres=gpu:A30:1,nic:ConnectX-6:1");
            browser.awaitText("#why", "edge2");
            browser.photograph("cluster-filtered");

            browser.open("/hosts/edge1");
            assertThat(browser.find("#diagram svg").getDomProperty("textContent")).contains(MARKUP);
            assertThat(browser.driver.findElements(By.cssSelector("main img"))).isEmpty();

            browser.open("/");
            browser.click("[data-host=hgx1] h3 a");
            browser.awaitText("#devices [data-state=fenced]", "ECC errors");
            browser.awaitText("#devices [data-state=leased]", "lease workshop");
            browser.awaitText("#devices [data-state=shared]", "25% free");
            browser.photograph("host");
            browser.driver.executeCdpCommand(
                    "Emulation.setScrollbarsHidden", Map.of("hidden", true));
            browser.driver.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", 1280, "height", 1035, "deviceScaleFactor", 1, "mobile", false));
            Files.write(
                    Lab.CHECKOUT.resolve("cli/target/screenshots/portal.png"),
                    browser.driver.getScreenshotAs(OutputType.BYTES));
        }
    }
}
