package millrace.bench.contender;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a process's peak resident memory from Linux. */
final class PeakMemory {
    private static final Pattern STATUS =
            Pattern.compile("VmHWM:\\s*(\\d+) kB.*RssShmem:\\s*(\\d+) kB", Pattern.DOTALL);

    private PeakMemory() {}

    /**
     * VmHWM in bytes, less shared memory: a server's worker would otherwise be charged for each page of the buffer pool
     * that it touched, which every contender fills alike. Empty once the process has ended, and on other systems.
     */
    static OptionalLong of(long pid) {
        try {
            Matcher status = STATUS.matcher(Files.readString(Path.of("/proc/" + pid + "/status")));
            return status.find()
                    ? OptionalLong.of(1024 * (Long.parseLong(status.group(1)) - Long.parseLong(status.group(2))))
                    : OptionalLong.empty();
        } catch (IOException e) {
            return OptionalLong.empty();
        }
    }
}
