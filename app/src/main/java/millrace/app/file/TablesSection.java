package millrace.app.file;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Operation;
import millrace.api.data.TableKind;
import millrace.engine.setup.Settings;
import millrace.engine.setup.TableOptions;
import millrace.engine.setup.TableSelection;

/** Reads the key {@code tables}. */
final class TablesSection {
    private static final List<String> KEYS = Stream.concat(
                    Stream.of("skip", "load", "key", "compensate", "conflicts", "as", "rename", "types"),
                    Stream.concat(RowKeys.KEYS.stream(), KindKeys.KEYS.stream()))
            .toList();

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
        return keys.getFilled(
                "compensate",
                list -> list.items().stream()
                        .map(item -> item.choice(Operation.class))
                        .collect(Collectors.toUnmodifiableSet()),
                "list some of [insert, update, delete], or write [] for none");
    }

    private static TableSelection.Rule rule(String name, Entry value, boolean toStage, RowKeys rows) {
        if (value.isEmpty()) {
            return new TableSelection.Rule(name, false);
        }
        List<TableOptions> mappings = new ArrayList<>();
        Set<String> tables = new HashSet<>();
        boolean skip = false;
        for (Entry mapping : value.items()) {
            Section keys = mapping.section(KEYS);
            keys.refuse(
                    value.isList() ? List.of("skip") : List.of(),
                    "is for a whole table; to leave one mapping out, take it out of the list");
            skip = keys.getFilled("skip", Entry::flag, "write true or false").orElse(false);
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
                keys.get("load", load -> load.choice(Settings.LoadMode.class)).orElse(null),
                keys.get("key", TablesSection::key).orElse(null),
                compensate(keys).orElse(null),
                SyncKeys.rule(keys).orElse(null),
                keys.get("as", as -> copyName(name, as)).orElse(null),
                keys.get("rename", rename -> rename.byKey(Entry::text)).orElse(null),
                keys.get("types", types -> types.byKey(TablesSection::type)).orElse(null),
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
