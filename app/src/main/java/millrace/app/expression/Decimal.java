package millrace.app.expression;

import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** An exact number, which CEL lacks. It mixes with whole numbers, and with doubles as the decimals that they print as. */
record Decimal(BigDecimal value) {
    static final CelType TYPE = OpaqueType.create("decimal");

    private static final Map<CelType, Class<?>> NUMBERS =
            Map.of(TYPE, Decimal.class, SimpleType.INT, Long.class, SimpleType.DOUBLE, Double.class);

    static Decimal of(Object number) {
        return number instanceof Decimal decimal
                ? decimal
                : new Decimal(
                        number instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(number.toString()));
    }

    /** 1.0 is 1.00. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Decimal decimal && value.compareTo(decimal.value) == 0;
    }

    @Override
    public int hashCode() {
        return value.stripTrailingZeros().hashCode();
    }

    static void declare(CelBuilder cel) {
        arithmetic(cel, "_+_", BigDecimal::add);
        arithmetic(cel, "_-_", BigDecimal::subtract);
        arithmetic(cel, "_*_", BigDecimal::multiply);
        arithmetic(cel, "_/_", (one, other) -> one.divide(other, MathContext.DECIMAL128));
        comparison(cel, "_<_", order -> order < 0);
        comparison(cel, "_<=_", order -> order <= 0);
        comparison(cel, "_>_", order -> order > 0);
        comparison(cel, "_>=_", order -> order >= 0);
        comparison(cel, "_==_", order -> order == 0);
        comparison(cel, "_!=_", order -> order != 0);
        unary(cel, "-_", TYPE, number -> new Decimal(number.negate()));
        unary(cel, "string", SimpleType.STRING, BigDecimal::toPlainString);
        unary(cel, "double", SimpleType.DOUBLE, BigDecimal::doubleValue);
        unary(cel, "int", SimpleType.INT, number -> number.toBigInteger().longValueExact());
        for (CelType from : List.of(SimpleType.INT, SimpleType.DOUBLE, SimpleType.STRING)) {
            function(cel, "decimal", TYPE, List.of(from), arguments -> of(arguments[0]));
        }
        function(
                cel,
                "round",
                TYPE,
                List.of(TYPE, SimpleType.INT),
                arguments -> new Decimal(
                        of(arguments[0]).value.setScale(Math.toIntExact((Long) arguments[1]), RoundingMode.HALF_UP)));
    }

    private static void arithmetic(CelBuilder cel, String operator, BinaryOperator<BigDecimal> operation) {
        binary(cel, operator, TYPE, (one, other) -> new Decimal(operation.apply(one, other)));
    }

    private static void comparison(CelBuilder cel, String operator, IntPredicate holds) {
        binary(cel, operator, SimpleType.BOOL, (one, other) -> holds.test(one.compareTo(other)));
    }

    private static void binary(
            CelBuilder cel, String operator, CelType result, BiFunction<BigDecimal, BigDecimal, Object> operation) {
        for (CelType left : NUMBERS.keySet()) {
            for (CelType right : NUMBERS.keySet()) {
                // CEL has its own equality for two values of one type.
                if (left.equals(right)
                        ? left.equals(TYPE) && !Set.of("_==_", "_!=_").contains(operator)
                        : left.equals(TYPE) || right.equals(TYPE)) {
                    function(
                            cel,
                            operator,
                            result,
                            List.of(left, right),
                            arguments -> operation.apply(of(arguments[0]).value, of(arguments[1]).value));
                }
            }
        }
    }

    private static void unary(CelBuilder cel, String name, CelType result, Function<BigDecimal, Object> operation) {
        function(cel, name, result, List.of(TYPE), arguments -> operation.apply(of(arguments[0]).value));
    }

    @SuppressWarnings("Immutable") // the bodies hold no state
    private static void function(
            CelBuilder cel, String name, CelType result, List<CelType> parameters, Function<Object[], Object> body) {
        String id = name + parameters.stream().map(CelType::name).toList();
        cel.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                name, CelOverloadDecl.newGlobalOverload(id, result, parameters)));
        cel.addFunctionBindings(CelFunctionBinding.from(
                id,
                parameters.stream()
                        .<Class<?>>map(type -> NUMBERS.getOrDefault(type, String.class))
                        .toList(),
                body::apply));
    }
}
