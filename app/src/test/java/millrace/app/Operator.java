package millrace.app;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import millrace.testkit.Product;

/** Runs a process for each file, and does what its errors ask for. */
final class Operator {
    private static final Pattern ERROR = Pattern.compile("(?m)^(\\[.*] )?error:");

    private final Product product;
    private final Map<String, Product.Running> running = new LinkedHashMap<>();
    private int stops;

    Operator(Product product, List<String> files) {
        this.product = product;
        files.forEach(this::start);
    }

    void start(String file) {
        running.put(file, product.start("run", file));
    }

    void kill(String file) {
        running.get(file).kill();
    }

    /** Starts a second process, and kills the first after a while. */
    void handOver(String file, Runnable meanwhile) {
        Product.Running first = running.get(file);
        start(file);
        meanwhile.run();
        first.kill();
    }

    boolean hasStopped() {
        return running.values().stream()
                .anyMatch(process -> !process.process().isAlive()
                        || ERROR.matcher(process.output()).find());
    }

    /** Starts again each process that has stopped with an error, which has to match, after the remedy for its file. */
    void mend(String error, Consumer<String> remedy) {
        for (String file : List.copyOf(running.keySet())) {
            Product.Running process = running.get(file);
            if (ERROR.matcher(process.output()).find()) {
                // With a list of targets, it goes on for the others.
                process.kill();
                if (!Pattern.compile(error).matcher(process.output()).find()) {
                    throw new IllegalArgumentException("a stop that does not say " + error + ":\n" + process.output());
                }
                stops++;
                remedy.accept(file);
                start(file);
            }
        }
    }

    /** How many clear stops it has mended. */
    int stops() {
        return stops;
    }

    String output() {
        return running.values().stream().map(Product.Running::output).collect(joining("\n"));
    }

    void stopAll() {
        running.values().forEach(Product.Running::stop);
    }
}
