package millrace.app.file;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.app.expression.CelExpression;
import millrace.app.script.ScriptFile;
import millrace.engine.script.Script;
import millrace.engine.setup.Expression;
import millrace.engine.setup.RowOptions;
import org.jspecify.annotations.Nullable;

/** Reads the keys by which one replication's mappings rewrite rows. A script that is named twice is one instance. */
final class RowKeys {
    static final List<String> KEYS = List.of("where", "exclude", "computed", "script");

    private final Map<ScriptFile, Script> scripts = new HashMap<>();

    /** An empty value is refused, since passing over it would copy what was meant to be kept back. */
    RowOptions read(Section keys) {
        return new RowOptions(
                keys.getFilled("where", RowKeys::expression, "write a condition, or take the key out")
                        .orElse(null),
                keys.getFilled(
                                "exclude",
                                columns -> columns.items().stream()
                                        .map(Entry::text)
                                        .toList(),
                                "list some columns, or take the key out")
                        .orElse(null),
                keys.get("computed", columns -> columns.byKey(RowKeys::expression))
                        .orElse(null),
                script(keys));
    }

    @Nullable
    Script script(Section keys) {
        return keys.getFilled("script", RowKeys::scriptFile, "name a file, or take the key out")
                .map(file -> scripts.computeIfAbsent(file, ScriptFile::script))
                .orElse(null);
    }

    private static ScriptFile scriptFile(Entry script) {
        try {
            return ScriptFile.parse(script.text(), Path.of(script.file()).resolveSibling(""));
        } catch (IllegalArgumentException e) {
            throw script.wrong(String.valueOf(e.getMessage()));
        }
    }

    /** YAML takes an unquoted {@code !} for a tag, and would leave the opposite condition. */
    private static Expression expression(Entry formula) {
        if (formula.isTagged() || formula.text().isEmpty()) {
            throw formula.wrong(formula.label() + " needs a CEL expression in quotes");
        }
        return new CelExpression(formula.text());
    }
}
