package millrace.kafka.source;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ShapeTest {
    private static final String RENAMED =
            "column:0=fill%3D%26id%3D0%253Anote%26kind%3DTEXT%26name%3Dremark%26scale%3D0%26size%3D0%26standard%3D%26was%3Dnote"
                    + "&connector=postgresql&default=true&era=1&key=&offset=2&partition=0&produced=3&schema=public&table=t&topic=a.t";

    @Test
    void aFormerNameWithNoEraStillFindsItsColumn() {
        Shape stored = Shape.parse(RENAMED).orElseThrow();
        Shape storedAgain = Shape.of(stored.table(1));

        assertThat(storedAgain).isEqualTo(stored);
        assertThat(storedAgain.idOf("note", FormerNames.NONE)).isEqualTo("0:note");
    }
}
