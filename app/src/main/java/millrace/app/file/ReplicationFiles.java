package millrace.app.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.connector.Address;

/** Reads the replications that one process is to run. */
public final class ReplicationFiles {
    /** They share the memory for units of work, which would be too little for more. */
    private static final int MAX_REPLICATIONS = 100;

    private ReplicationFiles() {}

    /** A folder stands for its files that end in .yaml or .yml. */
    public static List<Topology> read(List<Path> paths, Map<String, String> environment) {
        List<Path> files = paths.stream()
                .flatMap(path -> Files.isDirectory(path) ? filesIn(path).stream() : Stream.of(path))
                .toList();
        Map<String, Path> byIdentity = new HashMap<>();
        List<Topology> topologies = new ArrayList<>();
        for (Path file : files) {
            Topology topology = ReplicationFile.read(file, environment);
            topologies.add(topology);
            topology.all().forEach(spec -> admit(spec, file, byIdentity));
        }
        return topologies;
    }

    private static void admit(ReplicationSpec spec, Path file, Map<String, Path> byIdentity) {
        Address target = spec.target().address();
        Path twin = byIdentity.put(String.join("\n", spec.name(), target.toString(), target.path()), file);
        if (twin != null) {
            throw new WrongInputException((twin.equals(file) ? "two entries for " + file : twin + " and " + file)
                    + " are both the replication " + spec.name() + " at " + target
                    + "; leave one out, or give it another `name`");
        }
        if (byIdentity.size() > MAX_REPLICATIONS) {
            throw new WrongInputException(
                    "one process runs up to " + MAX_REPLICATIONS + " replications; divide the files among several");
        }
    }

    private static List<Path> filesIn(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> files = entries.filter(
                            entry -> entry.getFileName().toString().matches("(?i)[^.].*\\.ya?ml"))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new WrongInputException("the folder " + folder + " holds no file that ends in .yaml or .yml");
            }
            return files;
        } catch (IOException e) {
            throw new WrongInputException("cannot read the folder " + folder + ": " + e.getMessage());
        }
    }
}
