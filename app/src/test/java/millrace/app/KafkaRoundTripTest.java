package millrace.app;

import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import millrace.app.Samples.Sample;
import millrace.app.embed.Millrace;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every type goes into Millrace's topics and out of them again, by load and by log. */
class KafkaRoundTripTest {
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, POSTGRESQL, 3", "MARIADB, MARIADB, 1", "POSTGRESQL, MARIADB, 1", "MARIADB, POSTGRESQL, 3"})
    void everyValueArrivesExactly(Engine from, Engine to, int partitions) throws SQLException, InterruptedException {
        Assumptions.assumeTrue(Breadth.ALL_ROUTES || (from == Engine.POSTGRESQL && to == from));
        List<Sample> samples =
                Samples.of(from).stream().map(KafkaRoundTripTest::flat).toList();
        String topics = KafkaBroker.shared().address("r" + UUID.randomUUID());
        try (TestDatabase source = from.source();
                TestDatabase target = to.target()) {
            Millrace out = Millrace.between(source.address(), topics + "?partitions=" + partitions);
            TypeMatrixTest.create(source, target, samples);
            out.runOnce();
            TypeMatrixTest.change(source, samples);
            out.runOnce();
            Millrace.between(topics, target.address()).runOnce();

            for (String table : TypeMatrixTest.TABLES) {
                TypeMatrixTest.assertEqual(source, target, table, samples);
            }
        }
    }

    /** An envelope's arrays have one dimension. */
    private static Sample flat(Sample sample) {
        return sample.type().equals("int[]") ? sample.only(List.of("'{1,NULL}'", "'{}'")) : sample;
    }
}
