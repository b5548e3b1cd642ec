package millrace.bench.report;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The hardware and system that the figures come from. */
public final class Machine {
    private static final String MODEL_LABEL = "Model name:";

    private Machine() {}

    public static String describe() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return "%d cores (%s%s), %d GiB of memory, %s %s, Java %s"
                .formatted(
                        system.getAvailableProcessors(),
                        processorModel().map(model -> model + ", ").orElse(""),
                        system.getArch(),
                        Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
                        system.getName(),
                        system.getVersion(),
                        System.getProperty("java.version"));
    }

    /** Asks lscpu, because on Arm /proc/cpuinfo holds only part numbers. */
    private static Optional<String> processorModel() {
        try {
            ProcessBuilder lscpu = new ProcessBuilder("lscpu");
            lscpu.environment().put("LC_ALL", "C");
            return new String(lscpu.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(MODEL_LABEL))
                    .map(line -> line.substring(MODEL_LABEL.length()).strip())
                    .filter(model -> !model.equals("-"))
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
