package millrace.engine.view;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RecipeTest {
    @Test
    void anyRecipeComesBackFromItsShape() {
        Random random = new Random(7);
        for (int round = 0; round < 2_000; round++) {
            Recipe recipe = new Recipe(
                    random.nextBoolean() ? "" : text(random),
                    random.nextBoolean() ? Set.of() : Set.copyOf(List.of(text(random), text(random))),
                    random.nextBoolean() ? Map.of() : Map.of(text(random), text(random)));
            String origin = "key=" + text(random);
            assertThat(Recipe.in(recipe.shape(origin))).isEqualTo(recipe);
            assertThat(Recipe.originIn(recipe.shape(origin))).isEqualTo(origin);
        }
    }

    private static String text(Random random) {
        String letters = "a &=?%+\né";
        return random.ints(1 + random.nextInt(5), 0, letters.length())
                .mapToObj(place -> letters.substring(place, place + 1))
                .collect(joining());
    }
}
