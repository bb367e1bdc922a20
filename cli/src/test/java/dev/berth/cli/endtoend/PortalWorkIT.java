package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Pattern;

/** Jobs, "Will it fit?", usage and the doctor, in the portal. */
final class PortalWorkIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @RegisterExtension final Lab lab = new Lab();

    @Test
    void aUserAsksWhetherItFitsFollowsALogAndCancels() throws IOException {
        lab.output("berth up --cluster " + Lab.CHECKOUT.resolve("examples/lab.yaml"));
        lab.write(
                "train.sh",
                "#!/bin/sh\nsrun -n1 true\nprintf '\\033[32mepoch 1\\033[0m "
                        + MARKUP
                        + "\\n'\n"
                        + Lab.until("go")
                        + "\necho epoch 2\nsleep 600\n");
        String running =
                lab.submit("-J '" + MARKUP + "' -G2 --gpu-link=NV -c8 --mem=64G -t 120 train.sh");
        lab.submit("-J pretrain -G4 -N1 -c16 --mem=200G -t 240 --wrap 'sleep 600'");
        String waiting = lab.submit("-J finetune -G4 -N1 --mem=64G -t 60 --wrap true");
        lab.submit("-J sweep --array=0-99%2 --gpu-share=0.25 --mem=1G -t 30 --wrap 'sleep 600'");
        lab.awaitEnd(lab.submit("-J prepare --mem=1G -t 5 --wrap 'exit 3'"));
        lab.output("berth drain desk:gpu1 --reason=fan");
        try (Browser browser = new Browser(lab)) {
            browser.open("/jobs");
            assertThat(browser.find("#running").getText()).contains(MARKUP, "gpu0,gpu1");
            assertThat(browser.find("#waiting").getText())
                    .contains("finetune", "no. 1", "2 elements at once");
            assertThat(browser.find("#ended").getText()).contains("exit 3");
            browser.photograph("jobs");
            browser.find("[name=name]").sendKeys("FINE");
            browser.awaitText("#running", "None.");
            browser.click("#job-" + waiting);
            browser.awaitText(".answer", "It is planned to start");

            browser.open("/fit");
            browser.find("textarea").sendKeys("sbatch --export=KEY=hunter2 -t 60 -N1 -G4 --me");
            browser.awaitText("#hint", "--me could be any of");
            assertThat(browser.find("#trouble").isDisplayed()).isFalse();
            browser.find("textarea").sendKeys("m=8G");
            browser.awaitText(".asked", "--mem=8G");
            assertThat(browser.find(".verdict").getText()).isEqualTo("Fits later");
            assertThat(browser.driver.getCurrentUrl())
                    .contains("gpus%3D4")
                    .doesNotContain("hunter2");
            browser.photograph("fit");
            browser.click(".options a");
            browser.awaitText(".verdict", "Fits now");
            assertThat(lab.output("berth place " + browser.find(".asked").getText()))
                    .startsWith("now: " + browser.find(".headline").getText());
            browser.find("#field-gpus").sendKeys(Keys.chord(Keys.CONTROL, "a"), "9");
            browser.awaitText(".verdict", "Never fits");
            assertThat(browser.find("textarea").getDomProperty("value"))
                    .contains("--gpus=9", "--mem=8G");

            browser.open("/jobs/" + running);
            browser.awaitText("#text-output", "epoch 1 " + MARKUP);
            lab.write("go", "");
            browser.awaitText("#text-output", "epoch 2");
            browser.photograph("job");
            browser.click("#cancel");
            browser.driver.switchTo().alert().accept();
            browser.awaitText(".title", "cancelled");
            assertThat(lab.awaitEnd(running)).startsWith("CANCELLED");

            browser.open("/usage");
            browser.awaitText("#usage", "A100");
            browser.photograph("usage");
            browser.open("/doctor");
            browser.awaitText("#findings", "fan");
            browser.photograph("doctor");
        }
    }

    @Test
    void theQueueIsPagedInItsOrderAndArraysHavePages() {
        lab.up();
        Web web = new Web(lab);
        lab.submit("-N2 --exclusive --wrap 'sleep 600'");
        String held = lab.submit("--hold --wrap true");
        String nice = lab.submit("--nice=500 -J 100%_nice --wrap true");
        lab.output("for _ in $(seq 50); do sbatch --wrap true; done");
        String array = lab.submit("--array=1-9 --wrap true");
        assertThat(rows(web.get("/jobs?state=waiting"))).hasSize(50).startsWith("4");
        assertThat(rows(web.get("/jobs?state=waiting&waiting=7")))
                .containsExactly(array + "_[1-9]", nice, held);
        assertThat(web.get("/jobs?mine=on&name=%25_N")).contains("no. 52").doesNotContain("no. 1<");

        assertThat(web.send("POST", "/jobs/" + array + "_3/cancel", "").statusCode())
                .isEqualTo(303);
        assertThat(rows(web.get("/jobs/" + array)))
                .containsExactly(array + "_[1-2,4-9]", array + "_3");
        assertThat(web.get("/jobs/" + array + "_3")).contains("cancelled by");
        assertThat(web.get("/jobs/" + held)).contains("It is held");
        for (String path :
                List.of("/jobs/999", "/jobs/x", "/jobs/" + array + "_10", "/jobs/999/log")) {
            assertThat(web.send("GET", path, "").statusCode()).as(path).isEqualTo(404);
        }
        for (String path :
                List.of(
                        "/jobs?state=lost",
                        "/jobs?waiting=0",
                        "/usage?since=soon",
                        "/usage?since=2026-03-02&until=2026-03-01")) {
            assertThat(web.send("GET", path, "").statusCode()).as(path).isEqualTo(400);
        }

        String script = "#!/bin/sh\r\n#SBATCH -G1\r\n" + "echo hunter2\r\n".repeat(2000);
        assertThat(
                        web.bare(
                                        "POST",
                                        "/fit",
                                        "text=" + URLEncoder.encode(script, UTF_8),
                                        "Authorization",
                                        "Bearer " + web.token,
                                        "Content-Type",
                                        "application/x-www-form-urlencoded")
                                .headers()
                                .firstValue("Location"))
                .contains("/fit?request=--gpus%3D1");
    }

    private static List<String> rows(String page) {
        return Pattern.compile("id=\"job-([^\"]+)\"")
                .matcher(page)
                .results()
                .map(row -> row.group(1))
                .toList();
    }
}
