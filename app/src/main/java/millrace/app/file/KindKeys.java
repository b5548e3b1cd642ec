package millrace.app.file;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.data.TableKind;
import org.jspecify.annotations.Nullable;

/** Reads a mapping's {@code kind}, and the keys that go with it. */
final class KindKeys {
    private static final Key<Word> KIND =
            new Key<>("kind", Form.choice(Word.class), "What the target's table holds. Default: copy.");
    private static final Key<Boolean> COMPLETE =
            new Key<>("complete", Form.FLAG, "Whether a CCD starts with the loaded rows. Default: true.");
    private static final Key<Boolean> CONDENSED =
            new Key<>("condensed", Form.FLAG, "Whether a CCD keeps only each key's last change. Default: false.");
    private static final Key<Boolean> BEFORE_IMAGES =
            new Key<>("before-images", Form.FLAG, "Whether a CCD or a CD has the old values too. Default: false.");
    private static final Key<List<String>> GROUP_BY =
            new Key<>("group-by", Form.TEXT.list(), "The columns by which an aggregate groups.");
    private static final Key<Entry> AGGREGATES =
            new Key<>("aggregates", Form.TEXT.byName().unread(), "An aggregate's columns, as in {total: sum(amount)}.");

    private static final List<Key<?>> OF_CCD = List.of(COMPLETE, CONDENSED);
    private static final List<Key<?>> OF_AGGREGATE = List.of(GROUP_BY, AGGREGATES);
    static final List<Key<?>> KEYS = Key.all(List.of(KIND), OF_CCD, List.of(BEFORE_IMAGES), OF_AGGREGATE);

    private static final Pattern MEASURE = Pattern.compile("(?is)(sum|count|avg|min|max)\\s*+\\((.++)");

    private enum Word {
        COPY,
        POINT_IN_TIME,
        CCD,
        BASE_AGGREGATE,
        CHANGE_AGGREGATE
    }

    private KindKeys() {}

    /** Null if the mapping leaves that to a pattern. */
    static @Nullable TableKind read(Entry mapping, Section keys, boolean toStage) {
        Optional<Word> given = keys.get(KIND);
        Word word = given.orElse(Word.COPY);
        keys.refuse(word == Word.CCD ? List.of() : OF_CCD, "goes with `kind: ccd`");
        keys.refuse(
                word == Word.CCD || (word == Word.COPY && toStage) ? List.of() : List.of(BEFORE_IMAGES),
                "goes with `kind: ccd`, or with a table of a stage");
        keys.refuse(
                word == Word.BASE_AGGREGATE || word == Word.CHANGE_AGGREGATE ? List.of() : OF_AGGREGATE,
                "goes with `kind: base-aggregate` or `kind: change-aggregate`");
        boolean beforeImages = flag(keys, BEFORE_IMAGES, false);
        return switch (word) {
            case COPY -> beforeImages ? new TableKind.Cd(true) : given.isPresent() ? TableKind.Plain.COPY : null;
            case POINT_IN_TIME -> TableKind.Plain.POINT_IN_TIME;
            case CCD -> new TableKind.Ccd(flag(keys, COMPLETE, true), flag(keys, CONDENSED, false), beforeImages);
            case BASE_AGGREGATE, CHANGE_AGGREGATE ->
                new TableKind.Aggregate(
                        word == Word.BASE_AGGREGATE,
                        keys.get(GROUP_BY).orElse(List.of()),
                        keys.get(AGGREGATES)
                                .map(all -> measures(all, word == Word.BASE_AGGREGATE))
                                .filter(measures -> !measures.isEmpty())
                                .orElseThrow(
                                        () -> mapping.wrong(
                                                "an aggregate needs `aggregates`, as in {total: sum(amount), deals: count(*)}")));
        };
    }

    private static boolean flag(Section keys, Key<Boolean> key, boolean usual) {
        return keys.getFilled(key, "write true or false").orElse(usual);
    }

    private static List<TableKind.Measure> measures(Entry all, boolean ofBase) {
        return all.pairs().stream()
                .map(pair -> measure(pair.getKey().text(), pair.getValue(), ofBase))
                .toList();
    }

    private static TableKind.Measure measure(String name, Entry formula, boolean ofBase) {
        Matcher parts = MEASURE.matcher(formula.text());
        if (parts.matches() && parts.group(2).endsWith(")")) {
            TableKind.Measure.Function function =
                    TableKind.Measure.Function.valueOf(parts.group(1).toUpperCase(Locale.ROOT));
            String column =
                    parts.group(2).substring(0, parts.group(2).length() - 1).strip();
            if (!column.isEmpty()
                    && (ofBase || function.isAdditive())
                    && (function == TableKind.Measure.Function.COUNT || !column.equals("*"))) {
                return new TableKind.Measure(name, function, column.equals("*") ? null : column);
            }
        }
        throw formula.wrong(
                formula.label()
                        + " is sum(COLUMN), count(COLUMN) or count(*). A base aggregate may also have avg, min and max, which a net change has not");
    }
}
