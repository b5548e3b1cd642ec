package millrace.app.file;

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
    private static final Form<Expression> EXPRESSION = Form.TEXT.readBy(RowKeys::expression);

    private static final Key<Expression> WHERE =
            new Key<>("where", EXPRESSION, "A CEL condition. Only the rows that meet it are copied.");
    private static final Key<List<String>> EXCLUDE =
            new Key<>("exclude", Form.TEXT.list(), "Columns that are not copied.");
    private static final Key<Map<String, Expression>> COMPUTED =
            new Key<>("computed", EXPRESSION.byName(), "More columns, each from a CEL expression.");
    static final Key<ScriptFile> SCRIPT = new Key<>(
            "script", Form.TEXT.readBy(RowKeys::scriptFile), "A script: Hooks.java, or hooks.jar#com.example.Hooks.");

    static final List<Key<?>> KEYS = List.of(WHERE, EXCLUDE, COMPUTED, SCRIPT);

    private final Map<ScriptFile, Script> scripts = new HashMap<>();

    /** An empty value is refused, since passing over it would copy what was meant to be kept back. */
    RowOptions read(Section keys) {
        return new RowOptions(
                keys.getFilled(WHERE, "write a condition, or take the key out").orElse(null),
                keys.getFilled(EXCLUDE, "list some columns, or take the key out")
                        .orElse(null),
                keys.get(COMPUTED).orElse(null),
                script(keys));
    }

    @Nullable
    Script script(Section keys) {
        return keys.getFilled(SCRIPT, "name a file, or take the key out")
                .map(file -> scripts.computeIfAbsent(file, ScriptFile::script))
                .orElse(null);
    }

    private static ScriptFile scriptFile(Entry script) {
        try {
            return ScriptFile.parse(script.text(), Folder.of(script.file()));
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
