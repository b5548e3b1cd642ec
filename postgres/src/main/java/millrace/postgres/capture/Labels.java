package millrace.postgres.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.postgres.values.PostgresType;

/**
 * The labels that a survey found for one enum column. The log has a value under its label of that time, and the catalog keeps no
 * trace of a label that was added and renamed between two surveys. So only the log shows it.
 */
record Labels(int column, Set<ByteBuffer> known) {
    static List<Labels> of(Table table) {
        List<Labels> all = new ArrayList<>();
        for (int column = 0; column < table.columns().size(); column++) {
            if (table.columns().get(column).type() instanceof PostgresType type
                    && type.base().kind() == 'e') {
                all.add(new Labels(
                        column,
                        type.base().labelTexts().stream().map(UTF_8::encode).collect(Collectors.toSet())));
            }
        }
        return all;
    }

    boolean cover(Row row) {
        int cell = row.cell(column);
        int length = row.length(cell);
        return length < 0 || known.contains(ByteBuffer.wrap(row.bytes(), cell + Row.HEADER, length));
    }
}
