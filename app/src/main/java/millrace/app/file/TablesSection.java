package millrace.app.file;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Operation;
import millrace.api.data.TableKind;
import millrace.engine.setup.Settings;
import millrace.engine.setup.TableOptions;
import millrace.engine.setup.TableSelection;

/** Reads the key {@code tables}. */
final class TablesSection {
    /** This and {@link #COMPENSATE} are keys of the file too. */
    static final Key<Settings.LoadMode> LOAD = new Key<>(
            "load",
            Form.choice(Settings.LoadMode.class),
            "auto fills a missing or empty table, replace empties it first, and none follows it from now. Default: auto.");

    static final Key<List<Operation>> COMPENSATE = new Key<>(
            "compensate",
            Form.choice(Operation.class).list(),
            "The changes that are converted where the target disagrees. Default: all.");
    private static final Key<Boolean> SKIP = new Key<>("skip", Form.FLAG, "Leaves the table out.");
    private static final Key<List<String>> KEY = new Key<>(
            "key",
            Form.TEXT.list().readBy(TablesSection::key),
            "The columns by which a row is found. Default: the primary key.");
    private static final Key<Entry> AS =
            new Key<>("as", Form.TEXT.unread(), "The copy's name, with or without a schema.");
    private static final Key<Map<String, String>> RENAME =
            new Key<>("rename", Form.TEXT.byName(), "The copy's names for some columns.");
    private static final Key<Map<String, String>> TYPES = new Key<>(
            "types", Form.TEXT.readBy(TablesSection::type).byName(), "The target's SQL types for some columns.");

    private static final Form<Section> MAPPING = Form.section(Key.all(
                    List.of(SKIP, LOAD, KEY, COMPENSATE, SyncKeys.CONFLICTS, AS, RENAME, TYPES),
                    RowKeys.KEYS,
                    KindKeys.KEYS))
            .named("mapping");

    static final Key<Entry> TABLES = new Key<>(
            "tables",
            Form.anyOf(Form.TEXT, Form.anyOf(Form.NOTHING, MAPPING.list()).byName())
                    .list()
                    .named("tables")
                    .unread(),
            "Names or patterns, each with nothing, its own keys, or a list of mappings. Default: every table.");

    /** Words, with sizes or labels in brackets. It goes into SQL as it is, so nothing in it can end the column. */
    private static final Pattern TYPE = Pattern.compile("(?:[\\w .]|\\[]|\\((?:[\\w ,]|'[\\w -]*')*+\\))++");

    private TablesSection() {}

    static TableSelection read(Entry tables, boolean toStage, RowKeys rows) {
        List<TableSelection.Rule> rules = new ArrayList<>();
        Set<String> withOptions = new HashSet<>();
        for (Entry item : tables.items()) {
            if (!item.isMap()) {
                rules.add(new TableSelection.Rule(item.text(), false));
                continue;
            }
            for (Map.Entry<Entry, Entry> table : item.pairs()) {
                TableSelection.Rule rule = rule(table.getKey().text(), table.getValue(), toStage, rows);
                if (!rule.options().equals(TableOptions.NONE) && !withOptions.add(rule.name())) {
                    throw table.getKey().wrong("`" + rule.name() + "` is given options twice; put them in one entry");
                }
                rules.add(rule);
            }
        }
        if (rules.isEmpty()) {
            throw tables.wrong("`tables` names no table; name some, or take the key out to copy them all");
        }
        return new TableSelection(rules);
    }

    /** The key {@code compensate}, of the file or of a table. */
    static Optional<Set<Operation>> compensate(Section keys) {
        return keys.getFilled(COMPENSATE, "list some of [insert, update, delete], or write [] for none")
                .map(Set::copyOf);
    }

    private static TableSelection.Rule rule(String name, Entry value, boolean toStage, RowKeys rows) {
        if (value.isEmpty()) {
            return new TableSelection.Rule(name, false);
        }
        List<TableOptions> mappings = new ArrayList<>();
        Set<String> tables = new HashSet<>();
        boolean skip = false;
        for (Entry mapping : value.items()) {
            Section keys = MAPPING.reader().apply(mapping);
            keys.refuse(
                    value.isList() ? List.of(SKIP) : List.of(),
                    "is for a whole table; to leave one mapping out, take it out of the list");
            skip = keys.getFilled(SKIP, "write true or false").orElse(false);
            TableOptions options = options(name, mapping, keys, toStage, rows);
            boolean isCd = toStage
                    && (options.kind() instanceof TableKind.Cd
                            || options.kindOrCopy().equals(TableKind.Plain.COPY));
            if (!tables.add(isCd ? Ibmsnap.CD_PREFIX : requireNonNullElse(options.as(), ""))) {
                throw mapping.wrong(
                        isCd
                                ? "a stage keeps one CD of a table; give each other mapping a `kind`"
                                : "two mappings of `" + name + "` go to one table; give each its own `as`");
            }
            mappings.add(options);
        }
        if (mappings.isEmpty()) {
            throw value.wrong("`" + name + "` has an empty list of mappings; write `skip: true` to leave it out");
        }
        return new TableSelection.Rule(name, skip, mappings.get(0).followedBy(mappings.subList(1, mappings.size())));
    }

    private static TableOptions options(String name, Entry mapping, Section keys, boolean toStage, RowKeys rows) {
        return new TableOptions(
                keys.get(LOAD).orElse(null),
                keys.get(KEY).orElse(null),
                compensate(keys).orElse(null),
                keys.get(SyncKeys.CONFLICTS).orElse(null),
                keys.get(AS).map(as -> copyName(name, as)).orElse(null),
                keys.get(RENAME).orElse(null),
                keys.get(TYPES).orElse(null),
                KindKeys.read(mapping, keys, toStage),
                rows.read(keys),
                List.of());
    }

    private static String copyName(String table, Entry as) {
        if (table.contains("*")) {
            throw as.wrong("`as` names one copy, and `" + table + "` is a pattern; give it under a table's own name");
        }
        return as.text();
    }

    private static String type(Entry type) {
        if (!TYPE.matcher(type.text()).matches()) {
            throw type.wrong(
                    type.label()
                            + " needs a type as the target's SQL spells it, in quotes if it has a comma, as in \"decimal(12,2)\"");
        }
        return type.text();
    }

    private static List<String> key(Entry columns) {
        if (columns.items().isEmpty()) {
            throw columns.wrong("`key` names no column; name some, or take it out");
        }
        return columns.items().stream().map(Entry::text).toList();
    }
}
