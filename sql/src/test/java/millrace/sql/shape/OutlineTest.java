package millrace.sql.shape;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import org.junit.jupiter.api.Test;

class OutlineTest {
    @Test
    void editsLeadFromAnyColumnsToAnyOthers() {
        Random random = new Random(3);
        for (int round = 0; round < 5_000; round++) {
            Outline former = outline(random);
            Outline now = outline(random);
            Map<String, String> ids = new HashMap<>();
            former.fields().forEach(field -> ids.put(field.name(), field.id()));

            for (Edit edit : now.editsFrom(former)) {
                if (edit instanceof Edit.DropColumn drop) {
                    assertThat(ids.remove(drop.name())).isNotNull();
                } else if (edit instanceof Edit.RenameColumn rename) {
                    assertThat(ids.put(rename.to(), ids.remove(rename.from()))).isNull();
                } else if (edit instanceof Edit.AddColumn add) {
                    assertThat(ids.put(add.name(), "new")).isNull();
                }
            }

            assertThat(ids.keySet())
                    .containsExactlyInAnyOrderElementsOf(
                            now.fields().stream().map(Outline.Field::name).toList());
            for (Outline.Field field : now.swapsNames(former) ? List.<Outline.Field>of() : now.fields()) {
                boolean old =
                        former.fields().stream().anyMatch(each -> each.id().equals(field.id()));
                assertThat(ids).containsEntry(field.name(), old ? field.id() : "new");
            }
        }
    }

    @Test
    void factsSurviveAnyText() {
        Random random = new Random(5);
        for (int round = 0; round < 5_000; round++) {
            String text = random.ints(random.nextInt(1, 8), 0, 11)
                    .mapToObj(at -> "&=,:%+ 3Aé\n".substring(at, at + 1))
                    .collect(joining());
            Facts facts = Facts.parse(new Facts()
                    .put("was:" + text, text)
                    .putList("all", List.of(text, text))
                    .toString());

            assertThat(facts.ofKind("was")).isEqualTo(Map.of(text, text));
            assertThat(facts.list("all")).containsExactly(text, text);
        }
    }

    private static Outline outline(Random random) {
        List<String> names = new ArrayList<>(List.of("a", "b", "c", "d", "e"));
        Collections.shuffle(names, random);
        return new Outline(
                IntStream.range(0, names.size())
                        .filter(id -> random.nextInt(4) > 0)
                        .mapToObj(id -> new Outline.Field(String.valueOf(id), names.get(id), "int", true))
                        .toList(),
                List.of(),
                List.of());
    }
}
