package millrace.app;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import millrace.engine.plan.Strategy;
import millrace.sandbox.KafkaBroker;
import millrace.sandbox.SmallDisk;
import millrace.testkit.Engine;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;

/** The databases and replication files of one topology, with a bank at its source. */
final class Rig implements AutoCloseable {
    private static final String KEYED_LEDGER = "ALTER TABLE ledger ADD id serial PRIMARY KEY;";

    final Site source;
    final Product product;

    /** Each gets a process, and comes after those that feed it. */
    final List<String> files = new ArrayList<>();

    final List<Site> sites = new ArrayList<>();
    final List<Copy> copies = new ArrayList<>();
    Bank bank;
    SmallDisk disk;

    /** @param whole whether its readers are promised whole transactions */
    record Copy(TestDatabase database, boolean whole) {}

    private final long seed;
    private final int largest;

    /** The bank's largest transaction has {@code largest} rows. */
    Rig(Path folder, Engine from, long seed, int largest) {
        this.source = site(from);
        this.product = new Product(folder, source.address(), source.address());
        this.seed = seed;
        this.largest = largest;
    }

    void direct(Engine to, Strategy strategy) {
        // Small units have a backlog go on two connections, where the target allows that.
        String threshold = source.database().engine() == to ? "" : ", threshold: 60, max-percent-threshold: 100000";
        file(
                "r.yaml",
                source.address(),
                copy(to, !strategy.isParallel()),
                "apply: {strategy: " + strategy + threshold + "}");
        openBank("");
    }

    /** With no connection between its cycles. A refresh replaces the tables one by one. */
    void inCycles(boolean refreshes) {
        file(
                "r.yaml",
                source.address(),
                copy(Engine.POSTGRESQL, !refreshes),
                refreshes ? "mode: refresh\nschedule: '*/2 * * * * *'" : "interval: 1s");
        openBank("");
    }

    /** A list of targets, through a SQLite stage on a disk that can fill. */
    void fanOut() {
        disk = new SmallDisk();
        file(
                "r.yaml",
                source.address(),
                "['" + copy(Engine.POSTGRESQL, true) + "', '" + copy(Engine.MARIADB, true) + "']",
                "stage: sqlite:" + disk.folder().resolve("stage.db"));
        openBank("");
    }

    /** Two targets below a condensed CCD, which is fed from a stage on another server. */
    void tiers() {
        String top = "stage:" + site(Engine.POSTGRESQL).address();
        String remote = site(Engine.MARIADB).address();
        file("capture.yaml", source.address(), top, "tables: {accounts: {kind: ccd}, ledger: {kind: ccd}}");
        file("tier.yaml", top, remote, "tables: {accounts: {kind: ccd, condensed: true}, ledger: {kind: ccd}}");
        file("one.yaml", "stage:" + remote, copy(Engine.POSTGRESQL, true), "tables: [accounts, ledger]");
        file("two.yaml", "stage:" + remote, copy(Engine.SQLITE, true), "tables: [accounts, ledger]");
        openBank(KEYED_LEDGER);
    }

    void sync(Engine branch) {
        file("r.yaml", source.address(), copy(branch, true), "mode: sync\ntables: [accounts, ledger]");
        openBank(KEYED_LEDGER
                + (source.database().engine() == Engine.POSTGRESQL
                        ? "ALTER TABLE accounts REPLICA IDENTITY FULL"
                        : ""));
    }

    /** Topics hold no whole transactions. */
    void throughKafka() {
        String topics = KafkaBroker.shared().address("bank-" + source.database().name());
        file("out.yaml", source.address(), topics + "?partitions=3", "tables: [accounts, ledger]");
        file("in.yaml", topics, copy(Engine.POSTGRESQL, false), "");
        openBank("");
    }

    private Site site(Engine engine) {
        Site site = Site.of(engine);
        sites.add(site);
        return site;
    }

    /** Derby's readers have no snapshot. */
    private String copy(Engine engine, boolean whole) {
        Site site = site(engine);
        copies.add(new Copy(site.database(), whole && engine != Engine.DERBY));
        return site.address();
    }

    private void file(String name, String from, String to, String more) {
        files.add(name);
        product.write(name, "source: " + from + "\ntarget: " + to + "\n" + more);
    }

    private void openBank(String more) {
        bank = new Bank(source.database(), seed, largest, more);
    }

    @Override
    public void close() {
        product.close();
        if (bank != null) {
            bank.close();
        }
        sites.forEach(Site::close);
        if (disk != null) {
            disk.close();
        }
    }
}
