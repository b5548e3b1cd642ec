package millrace.stage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Column;
import millrace.api.data.Portable;
import millrace.api.data.Sequence;
import millrace.api.data.ValueType;
import millrace.sql.history.Description;
import org.junit.jupiter.api.Test;

class StoredFormsTest {
    private static final String DAMAGE = ":,&=%0fz-";

    private final Random random = new Random(1);

    @Test
    void aPositionComesBackOrIsRefusedWithARemedy() {
        int refused = 0;
        for (int round = 0; round < 5_000; round++) {
            Synchpoints position = new Synchpoints(Map.of());
            for (int groups = random.nextInt(4); groups > 0; groups--) {
                position = position.with("g_" + random.nextInt(3), new Sequence(random.nextLong(), random.nextLong()));
            }
            assertThat(Synchpoints.parse(position.toString())).isEqualTo(position);
            try {
                Synchpoints other = Synchpoints.parse(damaged(position.toString()));
                assertThat(Synchpoints.parse(other.toString())).isEqualTo(other);
            } catch (ReplicationException e) {
                assertThat(e).hasMessageContaining("Remedy");
                refused++;
            }
        }
        assertThat(refused).isBetween(1_000, 4_900);
    }

    @Test
    void aDescriptionKeepsAnyNamesAndNoDeclarationButAType() {
        for (int round = 0; round < 2_000; round++) {
            String name = damaged("naïve name");
            Description description = Description.NONE.of(
                    List.of(
                            new Column(
                                    name,
                                    new Portable(ValueType.decimal(12, 2), "postgresql:numeric(12,2)[]"),
                                    false,
                                    false),
                            new Column(
                                    name + "2",
                                    new Portable(ValueType.TEXT, damaged("postgresql:int); DROP TABLE t; --")),
                                    true,
                                    false)),
                    List.of(name),
                    random.nextBoolean());
            Description read =
                    Shape.parse(new Shape("f", "g", "", description).toString()).description();
            assertThat(read).isEqualTo(description);
            assertThat(read.columns())
                    .extracting(column -> column.type().standardDeclaration())
                    .containsExactly("postgresql:numeric(12,2)[]", "");
        }
    }

    @Test
    void aStoredDescriptionIsWrittenAsItWasRead() {
        String stored =
                "before-images=false&column:0=fill%3D4c0000000000000007%26fill-text%3D7%26id%3D1%26kind%3DINTEGER%26name%3Dn"
                        + "%26nullable%3Dfalse%26scale%3D0%26size%3D32%26standard%3Dpostgresql%253Ainteger"
                        + "&default-schema=true&key=n&last-id=1&remarks=false";
        assertThat(Description.parse(stored)).hasToString(stored);
    }

    private String damaged(String text) {
        int at = random.nextInt(text.length());
        return new StringBuilder(text)
                .replace(at, at + random.nextInt(2), String.valueOf(DAMAGE.charAt(random.nextInt(DAMAGE.length()))))
                .toString();
    }
}
