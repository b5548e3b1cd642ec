package millrace.engine.setup;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableSelectionTest {
    private static final List<String> TABLES =
            List.of("public.orders", "public.order_lines", "public.scratch", "orders.log", "sales.orders");

    @ParameterizedTest
    @CsvSource({
        "orders, public.orders",
        "order*, public.orders public.order_lines",
        "*.orders, public.orders sales.orders",
        "public.* !scratch, public.orders public.order_lines",
        "!public.*, orders.log sales.orders",
        "!public.* public.scratch, public.scratch",
        "* !*.o*s, public.scratch orders.log",
        "orders !public.orders, ''"
    })
    void selects(String rules, String expected) {
        TableSelection selection = selection(rules);
        assertThat(TABLES.stream()
                        .filter(table -> selection.wants(name(table), table.startsWith("public.")))
                        .collect(joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void findsMisspeltNamesButLetsASkipOutliveItsTable() {
        Map<TableName, Boolean> all = TABLES.stream()
                .collect(Collectors.toMap(TableSelectionTest::name, table -> table.startsWith("public.")));
        assertThat(selection("orders !gone later.*").misspelt(all)).isEmpty();
        assertThat(selection("ordres").misspelt(all)).singleElement().asString().contains("no table named ordres");
        assertThat(selection("!Scratch").misspelt(all))
                .singleElement()
                .asString()
                .contains("write public.scratch");
    }

    private static TableSelection selection(String rules) {
        return new TableSelection(Stream.of(rules.split(" "))
                .map(rule -> new TableSelection.Rule(rule.replace("!", ""), rule.startsWith("!")))
                .toList());
    }

    private static TableName name(String table) {
        return new TableName(table.split("\\.")[0], table.split("\\.")[1]);
    }
}
