package millrace.kafka.source;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetsTest {
    /** A stored shape holds a place too, and is compared as text. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "no topics",
                "a.t=3,2/tJv8NYF-TyipYXMGyx9QUA/1/1700000000000000002/0 a.u=0/id/0/1/7",
                "a.t=3,2/id/1/17:30942297:16/12:5:11/10/0",
                "a.t=3,2/id/1/17/0/0/0/0@WAL:-5:731:90:100;16;-7;8;2;1/1@UNKNOWN:0:0:0:0;16;1;0;1;0"
            })
    void eachStoredFormOpensUnchanged(String stored) {
        assertThat(Offsets.parse(stored)).hasToString(stored);
    }
}
