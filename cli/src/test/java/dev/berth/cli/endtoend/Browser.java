package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.openqa.selenium.By;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.support.ui.WebDriverWait;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;

/**
 * Headless Chromium, signed in to a lab's portal. The test is skipped if there is none on the PATH.
 */
final class Browser implements AutoCloseable {
    static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");

    final ChromeDriver driver;
    final String origin;

    Browser(Lab lab) {
        String program =
                lab.run("command -v chromium chromium-browser google-chrome | head -1").output();
        String driverProgram = lab.run("command -v chromedriver").output();
        assumeTrue(
                !program.isEmpty() && !driverProgram.isEmpty(),
                "it needs Chromium and chromedriver");
        ChromeOptions options =
                new ChromeOptions()
                        .setBinary(program)
                        .addArguments(
                                "--headless",
                                "--disable-gpu",
                                "--disable-quic",
                                "--no-first-run",
                                "--disable-background-networking",
                                "--disable-component-update",
                                "--disable-sync",
                                "--disable-dev-shm-usage",
                                "--no-proxy-server",
                                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (lab.output("id -u").equals("0")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        driver =
                new ChromeDriver(
                        new ChromeDriverService.Builder()
                                .usingDriverExecutable(new File(driverProgram))
                                .build(),
                        options);
        driver.executeCdpCommand(
                "Emulation.setTimezoneOverride", Map.of("timezoneId", ZONE.getId()));
        look(false, false);
        String address = lab.output("berth portal");
        origin = address.replaceFirst("/sign-in.*", "");
        driver.get(address);
        // The first page loads again once it has told the portal its zone.
        await(() -> !"UTC".equals(find("html").getDomAttribute("data-zone")));
    }

    void look(boolean dark, boolean phone) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of(
                        "features",
                        List.of(
                                Map.of(
                                        "name",
                                        "prefers-color-scheme",
                                        "value",
                                        dark ? "dark" : "light"))));
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of(
                        "width",
                        phone ? 390 : 1280,
                        "height",
                        phone ? 1100 : 860,
                        "deviceScaleFactor",
                        1,
                        "mobile",
                        false));
    }

    void open(String path) {
        driver.get(origin + path);
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** Pages refresh themselves, so an element may be replaced between finding and clicking it. */
    void click(String selector) {
        await(
                () -> {
                    find(selector).click();
                    return true;
                });
    }

    void await(BooleanSupplier condition) {
        new WebDriverWait(driver, Duration.ofMinutes(1), Duration.ofMillis(100))
                .ignoring(StaleElementReferenceException.class, NoSuchElementException.class)
                .withMessage(() -> "the page says: " + find("body").getText())
                .until(_ -> condition.getAsBoolean());
    }

    void awaitText(String selector, String text) {
        await(() -> find(selector).getText().contains(text));
    }

    /**
     * Saves the page in cli/target/screenshots, light and wide, and dark on a phone. Neither may be
     * wider than the screen, and the page must have logged no error.
     */
    void photograph(String name) throws IOException {
        Path folder = Files.createDirectories(Lab.CHECKOUT.resolve("cli/target/screenshots"));
        for (boolean phone : List.of(true, false)) {
            look(phone, phone);
            Files.write(
                    folder.resolve(name + (phone ? "-phone" : "") + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
            assertThat(
                            driver.executeScript(
                                    "return document.documentElement.scrollWidth <= innerWidth"))
                    .as("%s fits the screen", name)
                    .isEqualTo(true);
        }
        assertThat(
                        driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                                .map(LogEntry::getMessage)
                                .filter(
                                        message ->
                                                !message.contains("responded with a status of 4")))
                .isEmpty();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
