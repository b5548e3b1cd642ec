package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import millrace.sandbox.Installer;
import millrace.testkit.Eventually;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Debian's Chromium with no window. Each step waits until the page allows it. */
final class Browser implements AutoCloseable {
    private static final String PACKAGES = "--no-install-recommends chromium chromium-driver";

    private final ChromeDriverService service;
    final RemoteWebDriver driver;

    Browser() {
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(
                        Installer.fromDebian("chromedriver", PACKAGES).toFile())
                .build();
        ChromeOptions options = new ChromeOptions()
                .setBinary(Installer.fromDebian("chromium", PACKAGES).toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-component-update",
                        "--disable-dev-shm-usage",
                        "--window-size=1280,1400",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if ("root".equals(System.getProperty("user.name"))) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE"));
        try {
            service.start();
            driver = new RemoteWebDriver(service.getUrl(), options, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            service.stop();
            throw e;
        }
    }

    /** Forgets the errors of the pages before it. */
    void open(String url) {
        driver.get("about:blank");
        errors();
        driver.get(url);
    }

    void sees(String selector, String... texts) {
        patiently(() -> assertThat(driver.findElement(By.cssSelector(selector)).getText())
                .contains(texts));
    }

    /** The first button within that element whose text starts so. */
    void press(String id, String label) {
        patiently(() -> driver.findElement(
                        By.xpath("//*[@id='%s']//button[not(@disabled) and starts-with(., '%s')]".formatted(id, label)))
                .click());
    }

    void type(String id, String text) {
        patiently(() -> driver.findElement(By.id(id)).sendKeys(text));
    }

    /** Since the last call: what scripts have thrown, what the page's policy has blocked, and requests that failed. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(String::valueOf)
                .toList();
    }

    private static void patiently(Runnable step) {
        Eventually.holds(() -> {
            try {
                step.run();
            } catch (WebDriverException e) {
                throw new AssertionError(e);
            }
        });
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            service.stop();
        }
    }
}
