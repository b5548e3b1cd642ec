package millrace.app.expression;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelReference;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelVariableResolver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import millrace.api.data.ValueType;
import millrace.engine.setup.Expression;
import org.jspecify.annotations.Nullable;

/** A checked CEL expression over a table's columns. As in SQL, what is worked out from a NULL is NULL. */
final class CelProgram implements Expression.Bound {
    /** How CEL fails at a NULL where it needs a value, or a truth. */
    private static final Set<CelErrorCode> OF_NULL =
            Set.of(CelErrorCode.OVERLOAD_NOT_FOUND, CelErrorCode.INTERNAL_ERROR);

    private final CelRuntime.Program program;
    private final ValueType type;
    private final Map<String, Input> inputs;

    private record Input(int column, ValueType.Kind kind) {}

    private CelProgram(CelRuntime.Program program, ValueType type, Map<String, Input> inputs) {
        this.program = program;
        this.type = type;
        this.inputs = inputs;
    }

    static Expression.Bound compile(String text, List<Map.Entry<String, ValueType.Kind>> columns) {
        CelBuilder builder = CelFactory.plannerCelBuilder()
                .setOptions(CelOptions.current()
                        .enableHeterogeneousNumericComparisons(true)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addCompilerLibraries(CelExtensions.strings())
                .addRuntimeLibraries(CelExtensions.strings());
        Decimal.declare(builder);
        Map<String, Input> inputs = new HashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            String name = columns.get(column).getKey();
            builder.addVar(name, CelValues.typeOf(columns.get(column).getValue()));
            inputs.put(name, new Input(column, columns.get(column).getValue()));
        }
        try {
            Cel cel = builder.setStandardDeclarations(CelValues.withoutTypeNames())
                    .build();
            CelAbstractSyntaxTree checked = cel.compile(text).getAst();
            inputs.keySet()
                    .retainAll(checked.getReferenceMap().values().stream()
                            .map(CelReference::name)
                            .toList());
            return new CelProgram(cel.createProgram(checked), CelValues.valueTypeOf(checked.getResultType()), inputs);
        } catch (CelValidationException | CelEvaluationException e) {
            throw new IllegalArgumentException(
                    String.valueOf(e.getMessage())
                            .replace("ERROR: <input>:", "at ")
                            .replaceAll(" \\((in container|candidates).*", ""),
                    e);
        }
    }

    @Override
    public List<Integer> inputs() {
        return inputs.values().stream().map(Input::column).sorted().toList();
    }

    @Override
    public ValueType type() {
        return type;
    }

    @Override
    public @Nullable Object evaluate(IntFunction<@Nullable Object> row) {
        CelVariableResolver variables = name -> {
            Input input = inputs.get(name);
            return input == null
                    ? Optional.empty()
                    : Optional.of(CelValues.toCel(row.apply(input.column()), input.kind()));
        };
        try {
            return CelValues.fromCel(program.eval(variables));
        } catch (CelEvaluationException e) {
            boolean meetsNull = inputs.values().stream().anyMatch(input -> row.apply(input.column()) == null);
            if (OF_NULL.contains(e.getErrorCode()) && meetsNull && !(e.getCause() instanceof CelValues.Unreadable)) {
                return null;
            }
            Throwable cause = e.getCause() instanceof ArithmeticException arithmetic ? arithmetic : e;
            throw new IllegalArgumentException(
                    String.valueOf(cause.getMessage()).replaceFirst("^evaluation error[^ ]*( at <input>:\\d+:)? ", ""),
                    e);
        }
    }
}
