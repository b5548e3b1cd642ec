package millrace.app.expression;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import millrace.api.data.Column;
import millrace.api.data.ValueType;
import millrace.engine.setup.Expression;
import org.jspecify.annotations.Nullable;

/** An expression in CEL. It is compiled once for each set of columns, since a running replication surveys its tables again and again. */
public final class CelExpression implements Expression {
    private final String text;
    private final Map<List<Map.Entry<String, ValueType.Kind>>, Bound> compiled = new ConcurrentHashMap<>();

    public CelExpression(String text) {
        this.text = text;
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public Bound bind(List<Column> columns) {
        return compiled.computeIfAbsent(
                columns.stream()
                        .map(column -> Map.entry(
                                column.name(), column.type().portable().kind()))
                        .toList(),
                typed -> CelProgram.compile(text, typed));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CelExpression expression && text.equals(expression.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
