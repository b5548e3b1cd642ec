package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins over TLS, and the rights that docs/kafka.md lists, on a broker that enforces them. */
@Breadth.OnlyWithAll
class KafkaAccessTest {
    private static final String TRUST = "ssl.truststore.type=PEM&ssl.truststore.location=ca.pem";
    private static final List<String> OF_WRITER = List.of(
            "tables CREATE",
            "tables READ",
            "tables WRITE",
            "state CREATE",
            "state READ",
            "state WRITE",
            "state DESCRIBE_CONFIGS",
            "transactions WRITE");

    private static Certificates certificates;
    private static KafkaBroker broker;
    private static Admin admin;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path keys) throws Exception {
        certificates = Certificates.create(keys, "broker");
        broker = KafkaBroker.start(Map.of(
                "sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512",
                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required user_ann=\"tulip\";",
                "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
                        "org.apache.kafka.common.security.scram.ScramLoginModule required;",
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users", "User:ANONYMOUS",
                "ssl.keystore.type", "PEM",
                "ssl.keystore.key", certificates.key(),
                "ssl.keystore.certificate.chain", certificates.certificate()));
        admin = Admin.create(Map.of("bootstrap.servers", broker.servers()));
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                        "ann", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), "tulip\"\\&")))
                .all()
                .get();
    }

    @AfterAll
    static void stop() {
        admin.close();
        broker.close();
    }

    @ParameterizedTest
    @CsvSource({"PLAIN, tulip", "SCRAM-SHA-512, tulip%22%5C%26"})
    void itLogsInBySaslOverTls(String mechanism, String password) throws Exception {
        try (Published out = published()) {
            grant(out, OF_WRITER);
            String options = mechanism.equals("PLAIN") ? TRUST : TRUST + "&sasl.mechanism=" + mechanism;
            writeAs(out, password, "sasl.mechanism=" + mechanism);
            assertThat(out.fails()).contains("SSL handshake failed").doesNotContain("tulip");

            writeAs(out, "tulips", options);
            Product.Running refused = out.product.start("run", "r.yaml", "--once", "--verbose");
            assertThat(refused.process().waitFor()).isOne();
            assertThat(refused.output()).contains("Authentication failed").doesNotContain("tulip");

            writeAs(out, password, options);
            assertThat(out.once()).doesNotContain("tulip");
            assertThat(out.story("t")).containsExactly("r {id=1} null {id=1}");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "tables, Describe on out-",
        "tables CREATE, Create on out-",
        "tables READ, Read on out-",
        "tables WRITE, Write on",
        "state, Describe on __millrace.",
        "state CREATE, Create on __millrace.",
        "state READ, Read on __millrace.",
        "state WRITE, Write on __millrace.",
        "state DESCRIBE_CONFIGS, DescribeConfigs on __millrace.",
        "transactions, Write on the transactional id"
    })
    void aWriterIsToldWhichRightItLacks(String lacking, String told) throws Exception {
        try (Published out = published()) {
            writeAs(out, "tulip", TRUST);
            grant(
                    out,
                    OF_WRITER.stream()
                            .filter(right -> !right.startsWith(lacking))
                            .toList());

            // Some are needed only once the topics are there.
            String first = Runs.IN_PROCESS.awaitExit(folder, new String[] {"run", "r.yaml", "--once"}, 0, 1);
            assertThat(first.contains("error:") ? first : out.fails("refresh", "r.yaml", "t"))
                    .contains("the user lacks " + told);

            grant(out, OF_WRITER);
            out.once();
            out.must("refresh", "r.yaml", "t");
            out.must("drop", "r.yaml");
        }
    }

    @Test
    void aReaderNeedsOnlyToRead() throws Exception {
        try (Published out = published()) {
            out.once();
            out.product.write("r.yaml", "source: " + address(out, "tulip", TRUST) + "\ntarget: sqlite:copy.db");
            assertThat(out.fails()).contains("has no topic", "grant the user Describe");

            grant(out, List.of("tables DESCRIBE"));
            assertThat(out.fails()).contains("the user lacks Read on " + out.prefix + ".public.t");

            grant(out, List.of("tables READ"));
            assertThat(out.once()).contains("Applied 1 change");
        }
    }

    @Test
    void aHiddenTopicIsNotTakenForDeleted() throws Exception {
        try (Published out = published()) {
            out.once();
            out.product.write("copy.yaml", "source: " + address(out, "tulip", TRUST) + "\ntarget: sqlite:copy.db");
            grant(out, List.of("tables READ"));
            out.must("run", "copy.yaml", "--once");
            out.source.sql("INSERT INTO t VALUES (2)");
            out.once();

            revokeAll();
            assertThat(out.fails("run", "copy.yaml", "--once"))
                    .contains("the user lacks Describe on " + out.prefix + ".public.t")
                    .doesNotContain("deleted");

            grant(out, List.of("tables READ"));
            assertThat(out.must("run", "copy.yaml", "--once")).contains("Applied 1 change");
        }
    }

    private Published published() {
        Published out = new Published(folder, Engine.POSTGRESQL, broker);
        out.source.sql("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        out.product.write("ca.pem", certificates.certificate());
        return out;
    }

    private static void writeAs(Published out, String password, String options) {
        out.product.write("r.yaml", "source: " + out.source.address() + "\ntarget: " + address(out, password, options));
    }

    private static String address(Published out, String password, String options) {
        return "kafka://ann:" + password + "@" + broker.secureServers() + "/" + out.prefix + "?" + options;
    }

    private static void revokeAll() throws Exception {
        admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().get();
        Eventually.holds(() -> assertThat(
                        admin.describeAcls(AclBindingFilter.ANY).values().get())
                .isEmpty());
    }

    /** Each right is what it is on, and an operation. */
    private static void grant(Published out, List<String> rights) throws Exception {
        List<AclBinding> bindings = rights.stream()
                .map(right -> right.split(" "))
                .map(words -> new AclBinding(
                        new ResourcePattern(
                                words[0].equals("transactions") ? ResourceType.TRANSACTIONAL_ID : ResourceType.TOPIC,
                                (words[0].equals("tables") ? "" : "__millrace.") + out.prefix + ".",
                                PatternType.PREFIXED),
                        new AccessControlEntry(
                                "User:ann", "*", AclOperation.valueOf(words[1]), AclPermissionType.ALLOW)))
                .toList();
        admin.createAcls(bindings).all().get();
        Eventually.holds(() -> assertThat(
                        admin.describeAcls(AclBindingFilter.ANY).values().get())
                .containsAll(bindings));
    }
}
