package millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import millrace.api.data.ValueType;
import millrace.embedded.duckdb.DuckTypes;
import millrace.embedded.sqlite.SqliteTypes;
import millrace.mysql.catalog.Attribute;
import org.junit.jupiter.api.Test;

/** Keeps the tables in docs/types.md equal to those of the connectors. {@code -DwriteDocs} writes them anew. */
class TypesPageTest {
    private static final Path PAGE = Path.of("../docs/types.md");
    private static final String MARK = "<!-- The rest is generated: see development.md. -->\n";
    private static final List<String> TARGETS = List.of("PostgreSQL", "MySQL, MariaDB", "SQLite", "DuckDB");

    /** Sizes for the types that have one, as a length and a scale. */
    private static final Map<String, List<Integer>> SIZES = Map.of(
            "decimal",
            List.of(12, 2),
            "char",
            List.of(20, -1),
            "varchar",
            List.of(20, -1),
            "binary",
            List.of(20, -1),
            "varbinary",
            List.of(20, -1),
            "bit",
            List.of(10, -1),
            "datetime",
            List.of(0, 3),
            "timestamp",
            List.of(0, 3),
            "time",
            List.of(0, 3));

    @Test
    void thePageShowsEveryType() throws IOException {
        Map<String, ValueType> postgres = new LinkedHashMap<>(millrace.postgres.values.TypeTable.all());
        postgres.putAll(new TreeMap<>(
                Map.of("numeric(12,2)", ValueType.decimal(12, 2), "varchar(20), char(20)", ValueType.text(20))));
        String page = Files.readString(PAGE);
        String wanted = page.substring(0, page.indexOf(MARK) + MARK.length())
                + table("PostgreSQL", postgres, 0)
                + table("MySQL and MariaDB", mysql(), 1);
        if (System.getProperty("writeDocs") != null) {
            Files.writeString(PAGE, wanted);
        }
        assertThat(Files.readString(PAGE)).isEqualTo(wanted);
    }

    private static Map<String, ValueType> mysql() {
        Map<String, ValueType> types = new LinkedHashMap<>();
        for (String name : millrace.mysql.values.TypeTable.names()) {
            List<Integer> size = SIZES.getOrDefault(name, List.of(0, -1));
            String sized = SIZES.containsKey(name)
                    ? size.stream()
                            .filter(part -> part > 0)
                            .map(String::valueOf)
                            .collect(joining(",", name + "(", ")"))
                    : name.replaceAll("^(enum|set)$", "$1('red','green')");
            for (String declared :
                    name.matches("(tiny|small|medium|big)?int") ? List.of(name, name + " unsigned") : List.of(sized)) {
                Attribute column = new Attribute(
                        "", name, declared, size.get(0), size.get(0), size.get(1), "", "", true, false, null, "", "");
                types.put(
                        declared,
                        millrace.mysql.values.TypeTable.find(column)
                                .orElseThrow()
                                .portable());
            }
        }
        return types;
    }

    /** Types that become the same ones share a row. The source's own engine has no column. */
    private static String table(String source, Map<String, ValueType> types, int own) {
        Map<String, List<String>> rows = new LinkedHashMap<>();
        types.forEach((name, type) -> {
            List<String> declared = List.of(
                    millrace.postgres.values.TypeTable.declare(type),
                    millrace.mysql.values.TypeTable.declare(type, 0, true),
                    SqliteTypes.declare(type),
                    DuckTypes.declare(type));
            rows.computeIfAbsent(cells(declared, own), unused -> new ArrayList<>())
                    .add(name);
        });
        StringBuilder table = new StringBuilder(
                "\n## From " + source + "\n\n| type" + cells(TARGETS, own) + "| --- | --- | --- | --- |\n");
        rows.forEach((cells, names) ->
                table.append("| ").append(String.join(", ", names)).append(cells));
        return table.toString();
    }

    private static String cells(List<String> cells, int leftOut) {
        return IntStream.range(0, cells.size())
                .filter(place -> place != leftOut)
                .mapToObj(cells::get)
                .collect(joining(" | ", " | ", " |\n"));
    }
}
