package millrace.engine.setup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.TableFilter;

/** The tables that a replication wants, and each one's mappings: by the user's {@link TableEntries}, or for a stage by its subscribers'. */
public final class TableSelection implements TableFilter {
    public static final TableSelection ALL = new TableSelection(List.of());

    private final TableEntries entries;
    private final boolean staged;

    /** If there are any, it wants what one of these does, and has no rules of its own. */
    private final List<TableSelection> subscribers;

    private final boolean derives;
    private final List<RowOptions> rowOptions;

    public TableSelection(List<Rule> rules) {
        this(new TableEntries(rules), false, List.of());
    }

    private TableSelection(TableEntries entries, boolean staged, List<TableSelection> subscribers) {
        this.entries = entries;
        this.staged = staged;
        this.subscribers = subscribers;
        this.rowOptions = Stream.concat(
                        allOptions().stream().map(TableOptions::rows),
                        subscribers.stream().flatMap(TableSelection::leftToCapture))
                .filter(rows -> !rows.equals(RowOptions.NONE))
                .toList();
        this.derives = staged
                || entries.all().stream()
                        .map(Rule::options)
                        .anyMatch(options -> !options.kindOrCopy().equals(TableKind.Plain.COPY)
                                || !options.more().isEmpty());
    }

    /** The same for a target that is a stage, where each table has a CD in place of a copy. */
    public TableSelection staged() {
        return new TableSelection(entries, true, subscribers);
    }

    /** What a stage has to capture for these subscribers. */
    public static TableSelection feeding(List<TableSelection> subscribers) {
        return new TableSelection(ALL.entries, true, subscribers);
    }

    public boolean isStaged() {
        return staged;
    }

    /** Whether it makes anything but one copy of each table. */
    public boolean derives() {
        return derives;
    }

    /** Each mapping of each entry. */
    public List<TableOptions> allOptions() {
        return entries.all().stream().flatMap(rule -> rule.options().all()).toList();
    }

    /** The expressions that its capture may have to work out, since they may read a column that the stage lacks. */
    private Stream<RowOptions> leftToCapture() {
        return rowOptions.stream().allMatch(rows -> rows.excluded().isEmpty())
                ? Stream.empty()
                : rowOptions.stream().map(rows -> new RowOptions(rows.where(), null, rows.computed(), null));
    }

    /** What those do to their rows, if anything, and what it may do for its subscribers. */
    List<RowOptions> rowOptions() {
        return rowOptions;
    }

    /** Whether a mapping, or one of its subscribers' mappings, does anything to its rows. */
    public boolean hasRowOptions() {
        return !rowOptions.isEmpty() || subscribers.stream().anyMatch(TableSelection::hasRowOptions);
    }

    /** The columns that it, or a subscriber, excludes under the table's own name, and that the table therefore has to have. */
    public List<String> excludedByName(Table table) {
        return Stream.concat(Stream.of(this), subscribers.stream())
                .flatMap(each -> each.ownOptionsOf(table).stream())
                .flatMap(options -> options.rows().excluded().stream())
                .toList();
    }

    /** What each of its subscribers' mappings does to a table's rows. */
    public List<RowOptions> subscribersRows(TableName table, boolean inDefaultSchema) {
        return subscribers.stream()
                .filter(subscriber -> subscriber.wantsTable(table, inDefaultSchema))
                .flatMap(subscriber -> subscriber.mappingsOf(table, inDefaultSchema).values().stream())
                .map(TableOptions::rows)
                .toList();
    }

    /** A stage is given no column that all of its subscribers' mappings exclude. */
    private TableOptions forSubscribers(TableName table, boolean inDefaultSchema) {
        return subscribersRows(table, inDefaultSchema).stream()
                .map(RowOptions::excluded)
                .reduce((one, other) -> one.stream().filter(other::contains).toList())
                .map(TableOptions::excluding)
                .orElse(TableOptions.NONE);
    }

    /** Takes the name of a table, or of one of its mappings. */
    @Override
    public boolean wants(TableName table, boolean inDefaultSchema) {
        if (!derives) {
            return wantsTable(table, inDefaultSchema);
        }
        MappingName name = MappingName.parse(table);
        return (staged && inDefaultSchema && table.name().equals(Ibmsnap.UOW_TABLE))
                || (wantsTable(name.table(), inDefaultSchema)
                        && mappingsOf(name.table(), inDefaultSchema).containsKey(name.label()));
    }

    /** Whether it, or a subscriber, skips a table in so many words. */
    boolean skips(TableName table, boolean inDefaultSchema) {
        return entries.skips(table, inDefaultSchema)
                || subscribers.stream().anyMatch(subscriber -> subscriber.skips(table, inDefaultSchema));
    }

    private boolean wantsTable(TableName table, boolean inDefaultSchema) {
        if (feedsList()) {
            return subscribers.stream().anyMatch(subscriber -> subscriber.wantsTable(table, inDefaultSchema));
        }
        return entries.wants(table, inDefaultSchema);
    }

    /** A table's mappings by their labels, in order. */
    public Map<String, TableOptions> mappingsOf(TableName table, boolean inDefaultSchema) {
        TableOptions first = feedsList()
                ? forSubscribers(table, inDefaultSchema)
                : entries.withPatterns(entries.ownOptionsOf(table, inDefaultSchema), table, inDefaultSchema);
        List<TableOptions> all = new ArrayList<>(List.of(first));
        first.more().forEach(other -> all.add(entries.withPatterns(other, table, inDefaultSchema)));
        if (staged) {
            TableOptions plain = all.stream()
                    .filter(options ->
                            options.kindOrCopy().equals(TableKind.Plain.COPY) || options.kind() instanceof TableKind.Cd)
                    .findFirst()
                    .orElse(null);
            all.remove(plain);
            boolean oldRows = (plain != null && plain.kind() instanceof TableKind.Cd)
                    || isNeededBySubscriber(table, inDefaultSchema, TableOptions::needsOldRows);
            all.add(
                    0,
                    requireNonNullElse(plain, first).of(new TableKind.Cd(oldRows), plain == null ? null : plain.as()));
        }
        Map<String, TableOptions> labelled = new LinkedHashMap<>();
        all.forEach(options -> labelled.put(
                labelled.isEmpty()
                        ? ""
                        : requireNonNullElse(
                                options.as(), options.kindOrCopy().toString().split(",", 2)[0]),
                options));
        return labelled;
    }

    private boolean isNeededBySubscriber(TableName table, boolean inDefaultSchema, Predicate<TableOptions> need) {
        return subscribers.stream()
                .filter(subscriber -> subscriber.wantsTable(table, inDefaultSchema))
                .anyMatch(subscriber -> subscriber.mappingsOf(table, inDefaultSchema).values().stream()
                        .anyMatch(need));
    }

    /** Whether it is that of the capture for a list of targets. */
    public boolean feedsList() {
        return !subscribers.isEmpty();
    }

    /** Whether a mapping's table must get every change. The CD of a list of targets need not, unless one of those must. */
    public boolean keepsChanges(Table table) {
        return keepsChanges(table.kind(), table.base().name(), table.base().inDefaultSchema());
    }

    /** The same for a mapping that it {@link #wants}, and whose table the source may no longer have. */
    boolean keepsChanges(TableName mapping, boolean inDefaultSchema) {
        MappingName name = MappingName.parse(mapping);
        TableOptions options = mappingsOf(name.table(), inDefaultSchema).get(name.label());
        return options != null && keepsChanges(options.kindOrCopy(), name.table(), inDefaultSchema);
    }

    /** The same for a mapping of this kind. */
    public boolean keepsChanges(TableKind kind, TableName table, boolean inDefaultSchema) {
        return kind.recordsChanges()
                && (!feedsList()
                        || isNeededBySubscriber(
                                table,
                                inDefaultSchema,
                                options -> options.kindOrCopy().recordsChanges()));
    }

    /** Those of a table, or of the mapping that it is derived by. */
    TableOptions optionsOf(Table table) {
        Table base = table.base();
        return table.kind().equals(TableKind.Plain.UOW)
                ? TableOptions.NONE
                : requireNonNull(mappingsOf(base.name(), base.inDefaultSchema())
                        .get(
                                table.derivation() == null
                                        ? ""
                                        : MappingName.parse(table.name()).label()));
    }

    /** The options that are given under the table's own name, for each of its mappings. */
    List<TableOptions> ownOptionsOf(Table table) {
        return entries.ownOptionsOf(table.base().name(), table.base().inDefaultSchema())
                .all()
                .toList();
    }

    /** See {@link TableEntries#misspelt}. Its subscribers' names count too. */
    List<Problem> misspelt(Map<TableName, Boolean> all) {
        List<Problem> problems = new ArrayList<>();
        subscribers.forEach(subscriber -> problems.addAll(subscriber.misspelt(all)));
        problems.addAll(entries.misspelt(all));
        return problems;
    }

    /** See {@link TableEntries#idle}. */
    List<String> idle(Map<TableName, Boolean> all, List<Table> tables) {
        return entries.idle(all, tables.stream().map(Table::origin).toList());
    }

    /** One entry under {@code tables}. */
    public record Rule(String name, boolean skip, TableOptions options) {
        public Rule(String name, boolean skip) {
            this(name, skip, TableOptions.NONE);
        }

        boolean isPattern() {
            return name.contains("*");
        }

        boolean matches(TableName table, boolean inDefaultSchema) {
            if (name.contains(".") || name.equals("*")) {
                return fits(table.dotted());
            }
            return inDefaultSchema && fits(table.name());
        }

        private boolean fits(String text) {
            String[] pieces = name.split("\\*", -1);
            if (!text.startsWith(pieces[0])) {
                return false;
            }
            int at = pieces[0].length();
            for (int piece = 1; piece < pieces.length - 1; piece++) {
                at = text.indexOf(pieces[piece], at);
                if (at < 0) {
                    return false;
                }
                at += pieces[piece].length();
            }
            return text.substring(at).endsWith(pieces[pieces.length - 1]);
        }
    }

    /** Whether its entry in the file gives it a {@code load}. */
    boolean hasOwnLoad(Table table) {
        return ownOptionsOf(table).stream().anyMatch(own -> own.load() != null);
    }
}
