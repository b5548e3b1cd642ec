package millrace.sql.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Edit;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Reference;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.target.Destination;
import millrace.api.target.History;
import millrace.api.target.Progress;
import millrace.sql.Dialect;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the register true to one replication's CDs and CCDs. The caller commits.
 *
 * <p>A table is listed only once it is loaded. The commit that replaces its rows also empties its generation, so that no subscriber
 * reads it until it is listed again, under a new one.
 */
public final class Registrar {
    private final Connection connection;
    private final Dialect dialect;
    private final String replication;
    private final StageTables stage;

    /** Read once for all the tables of a load or a migration, since the register has no index but on the id. Null until it is needed. */
    private @Nullable Map<TableName, Set<String>> idsByTable;

    public Registrar(Connection connection, Dialect dialect, String replication) {
        this.connection = connection;
        this.dialect = dialect;
        this.replication = replication;
        this.stage = new StageTables(dialect);
    }

    /** Lists these tables as they stand. Returns the feed that each serves, if it does. */
    public Map<Table, String> publish(List<Destination> destinations, Progress progress) throws SQLException {
        stage.create(connection);
        idsByTable = null;
        List<Feed> feeds = stage.feeds(connection);
        Map<TableName, Destination> cds = new HashMap<>();
        Map<TableName, Destination> serving = new LinkedHashMap<>();
        Map<Table, TableName> staged = new HashMap<>();
        for (Destination destination : inOrder(destinations, feeds)) {
            Table table = destination.table();
            if (table.kind() instanceof TableKind.Cd) {
                TableName name = nameInStage(destination);
                staged.put(table.base(), name);
                cds.put(name, destination);
                serving.put(name, destination);
            } else if (table.kind() instanceof TableKind.Ccd) {
                TableName internal = staged.remove(table.base());
                if (serving.put(requireNonNullElse(internal, destination.name()), destination) != null
                        && internal == null) {
                    throw taken(destination.name());
                }
            }
        }
        Function<Feed, Feed.State> states = stage.states(connection);
        Predicate<Feed> othersOwn = feed -> states.apply(feed) != Feed.State.ENDED && !isOwn(feed);
        if (!cds.isEmpty() && feeds.stream().anyMatch(othersOwn.and(feed -> feed.cd() != null))) {
            throw ReplicationException.stop(Problem.stageIsTaken());
        }
        Map<Table, Feed> listed = new LinkedHashMap<>();
        Map<Table, @Nullable Feed> formers = new HashMap<>();
        Map<TableName, Feed> byName = new HashMap<>();
        Map<String, Feed> ownByCopy = new HashMap<>();
        for (Feed feed : feeds) {
            byName.putIfAbsent(feed.table(), feed);
            if (isOwn(feed)) {
                ownByCopy.putIfAbsent(requireNonNull(feed.capture()).copy(), feed);
            }
        }
        for (Map.Entry<TableName, Destination> each : serving.entrySet()) {
            Feed former = former(ownByCopy.get(each.getValue().name().dotted()), byName.get(each.getKey()), othersOwn);
            if (former != null && awaitsItsCcd(former, destinations, progress)) {
                continue;
            }
            formers.put(each.getValue().table(), former);
            listed.put(
                    each.getValue().table(),
                    feed(each.getKey(), cds.get(each.getKey()), each.getValue(), progress, former));
        }
        Map<Table, String> served = new HashMap<>();
        Map<TableName, List<Table>> byBase = listed.keySet().stream()
                .collect(Collectors.groupingBy(table -> table.base().name()));
        for (Table table : listed.keySet()) {
            Feed feed = tied(table, listed, byBase);
            if (!feed.equals(formers.get(table))) {
                stage.save(connection, feed, formers.get(table));
            }
            served.put(table, feed.id());
        }
        return served;
    }

    /** CDs come first, and then the CCDs that are internal already, so that a feed keeps the table that serves it. */
    private List<Destination> inOrder(List<Destination> destinations, List<Feed> feeds) {
        Set<TableName> internal = feeds.stream()
                .filter(feed -> isOwn(feed) && feed.cd() != null)
                .flatMap(feed -> Stream.ofNullable(feed.ccd()))
                .collect(Collectors.toSet());
        return destinations.stream()
                .sorted(Comparator.comparing(
                                (Destination each) -> !(each.table().kind() instanceof TableKind.Cd))
                        .thenComparing(each -> !internal.contains(each.name())))
                .toList();
    }

    /** Whether its CCD is only left out for now, to be loaded once its CD has come through a former shape. */
    private boolean awaitsItsCcd(Feed feed, List<Destination> destinations, Progress progress) {
        TableName ccd = feed.ccd();
        return ccd != null
                && isOwn(feed)
                && destinations.stream().noneMatch(each -> each.name().equals(ccd))
                && progress.tables().values().stream()
                        .anyMatch(state ->
                                state.phase().isReload() && state.copy().equals(ccd.dotted()));
    }

    /** A table's feed with its cascades. A subscriber's stage may lack a parent, which it then has no use for. */
    private static Feed tied(Table table, Map<Table, Feed> listed, Map<TableName, List<Table>> byBase) {
        Feed feed = requireNonNull(listed.get(table));
        List<Tie> ties = new ArrayList<>();
        for (Reference reference : table.base().references()) {
            for (Table parent : byBase.getOrDefault(reference.parent(), List.of())) {
                Feed ofParent = requireNonNull(listed.get(parent));
                if (ofParent.cd() != null) {
                    ties.add(Tie.of(reference, feed, ofParent, parent.base()));
                }
            }
        }
        return feed.with(feed.description().with(ties, feed.description().eras()));
    }

    /** Its source's, unless `as` gave it another. */
    private static TableName nameInStage(Destination cd) {
        Table base = cd.table().base();
        String own = cd.name().name().substring(Ibmsnap.CD_PREFIX.length());
        return own.equals(Ibmsnap.inCdName(base))
                ? base.name()
                : new TableName(base.name().schema(), own);
    }

    /** The row that it has, or one of its name that nothing writes any more. */
    private @Nullable Feed former(@Nullable Feed own, @Nullable Feed namesake, Predicate<Feed> othersOwn)
            throws SQLException {
        if (namesake != null && othersOwn.test(namesake)) {
            throw taken(namesake.table());
        }
        if (own != null && namesake != null && !namesake.equals(own)) {
            stage.remove(connection, namesake);
        }
        return own != null ? own : namesake;
    }

    private static ReplicationException taken(TableName name) {
        return ReplicationException.stop(new Problem(
                null,
                "the stage has another source named " + name,
                "give this one another name with `as`. A table that was renamed to it needs another at its source"));
    }

    private boolean isOwn(Feed feed) {
        return feed.capture() != null && feed.capture().name().equals(replication);
    }

    private boolean isOf(Feed feed, TableName copy) {
        return isOwn(feed) && requireNonNull(feed.capture()).copy().equals(copy.dotted());
    }

    private Feed feed(
            TableName name, @Nullable Destination cd, Destination serving, Progress progress, @Nullable Feed former)
            throws SQLException {
        Table table = serving.table();
        Feed.Capture capture = new Feed.Capture(
                replication,
                progress.id(),
                serving.name().dotted(),
                requireNonNull(
                        requireNonNull(progress.tables().get(table.name())).since()));
        boolean goesOn = former != null
                && capture.equals(former.capture())
                && !former.generation().isEmpty();
        Description description = (former == null ? Description.NONE : former.description()).of(table, List.of());
        Feed sameSeries = former != null && capture.id().equals(former.group()) ? former : null;
        if (former != null
                && former.capture() != null
                && (sameSeries == null || former.capture().since().equals(Feed.Capture.LEFT))) {
            description = description.lapsed();
        }
        Sequence synchpoint = sameSeries == null ? Sequence.ZERO : sameSeries.synchpoint();
        return new Feed(
                former == null ? StageTables.newId() : former.id(),
                name,
                cd == null ? null : cd.name().name(),
                table.kind() instanceof TableKind.Ccd ? serving.name() : null,
                table.kind().loadsRows() && progress.historyOf(table.name()).origin() != History.Origin.NOT_LOADED,
                table.kind().isCondensed(),
                goesOn
                        ? synchpoint
                        : synchpoint.max(HistorySql.of(dialect, table).newest(connection)),
                sameSeries == null ? Sequence.ZERO : sameSeries.pruned(),
                capture,
                goesOn ? requireNonNull(former).generation() : StageTables.newId(),
                description.with(description.ties(), sameSeries == null ? List.of() : description.eras()));
    }

    /** Says that a table's rows are being replaced, or that it has missed changes. */
    public void withdraw(Destination destination) throws SQLException {
        for (Feed feed : feedsOf(destination)) {
            set(feed, "generation", "");
            stage.sendToRefresh(connection, feed);
            if (mayLapse(destination.table())) {
                lapse(feed);
            }
            if (feed.complete() && feed.description().key().isEmpty()) {
                // It gets no D rows, so this is all that ends the rows which it has.
                Sequence end = HistorySql.of(dialect, destination.table()).lastIntent(connection);
                Sql.update(
                        connection,
                        "DELETE FROM " + stage.truncations + " WHERE feed_id = ? AND ibmsnap_intentseq = ?",
                        feed.id(),
                        end.bytes());
                stage.listTruncation(connection, feed.id(), Sequence.ZERO, end, 0);
            }
        }
    }

    /** {@code renames} are those that its table has had for these edits. */
    public void revise(Destination destination, List<Edit> edits, List<Edit.RenameColumn> renames) throws SQLException {
        Table table = destination.table();
        for (Feed feed : feedsOf(destination)) {
            Description was = feed.description();
            List<Era> eras = new ArrayList<>(was.eras());
            if (!feed.condensed() && edits.stream().anyMatch(edit -> endsEra(edit, was, table))) {
                eras.add(new Era(feed.synchpoint(), was.with(was.ties(), List.of()), Map.of()));
            }
            // One that has no rows of its own, or none any more, is of no use.
            Sequence start = feed.ccd() == null ? feed.pruned() : Sequence.ZERO;
            List<Era> kept = new ArrayList<>();
            for (Era era : eras) {
                if (era.until().isAfter(start)) {
                    kept.add(era.after(renames));
                    start = era.until();
                }
            }
            Description now = was.of(table, edits).with(was.ties(), kept);
            boolean lapses = mayLapse(table)
                    && Edit.dropped(edits).stream()
                            .anyMatch(column -> was.has(column)
                                    && !now.shortfall().withheld().contains(column));
            set(feed, "description", (lapses ? now.lapsed() : now).toString());
        }
    }

    /** Older rows can be read as if they had a column that is new at the source, but not one that is only new to the capture. */
    private static boolean endsEra(Edit edit, Description was, Table history) {
        if (edit instanceof Edit.AddColumn add) {
            boolean computed = history.base().columnNames().contains(add.name())
                    && !history.origin().columnNames().contains(add.name());
            return computed || was.shortfall().withheld().contains(add.name());
        }
        return edit instanceof Edit.DropColumn || edit instanceof Edit.Retype || edit instanceof Edit.Rekey;
    }

    private static boolean mayLapse(Table history) {
        return requireNonNull(history.derivation()).mayLapse();
    }

    /** For the feeds that these copies serve. A complete and condensed one never had more than each key's last change. */
    public void lapse(Set<String> copies) throws SQLException {
        for (Feed feed : stage.settings(connection).isEmpty() ? List.<Feed>of() : stage.feeds(connection)) {
            if (isOwn(feed)
                    && copies.contains(requireNonNull(feed.capture()).copy())
                    && !(feed.complete() && feed.condensed())) {
                lapse(feed);
            }
        }
    }

    private void lapse(Feed feed) throws SQLException {
        set(feed, "description", feed.description().lapsed().toString());
    }

    /** Marks the feeds of the tables that the replication has forgotten, before any returns. That one has lapsed. */
    public void markLeft() throws SQLException {
        if (stage.settings(connection).isPresent()) {
            stage.markLeft(connection, replication);
        }
    }

    /** The name by which subscribers know it follows when it is listed next. */
    public void rename(TableName former, Destination destination) throws SQLException {
        String name = destination.name().name();
        boolean isCd = destination.table().kind() instanceof TableKind.Cd;
        for (Feed feed : feedsWith(asListed(former, destination))) {
            if (isOf(feed, former)) {
                set(feed, "capture_copy", destination.name().dotted());
            }
            // A feed that is served from its CCD has a CD too.
            if (isCd ? former.name().equals(feed.cd()) : former.equals(feed.ccd())) {
                set(feed, isCd ? "cd_table" : "ccd_table", name);
                requireNonNull(idsByTable)
                        .computeIfAbsent(asListed(destination.name(), destination), unused -> new HashSet<>())
                        .add(feed.id());
            }
        }
    }

    private void set(Feed feed, String column, String value) throws SQLException {
        Sql.update(
                connection, "UPDATE " + stage.register + " SET " + column + " = ? WHERE feed_id = ?", value, feed.id());
    }

    private List<Feed> feedsOf(Destination destination) throws SQLException {
        return feedsWith(asListed(destination.name(), destination)).stream()
                .filter(feed -> isOf(feed, destination.name()))
                .toList();
    }

    /** The register has no schema for a CD. */
    private static TableName asListed(TableName name, Destination destination) {
        return destination.table().kind() instanceof TableKind.Cd ? new TableName("", name.name()) : name;
    }

    /** Its own that have or had a CD or a CCD of this name. */
    private List<Feed> feedsWith(TableName table) throws SQLException {
        if (idsByTable == null) {
            idsByTable = stage.settings(connection).isEmpty() ? Map.of() : stage.idsByTable(connection, replication);
        }
        List<Feed> feeds = new ArrayList<>();
        for (String id : idsByTable.getOrDefault(table, Set.of())) {
            feeds.add(stage.feed(connection, id));
        }
        return feeds;
    }
}
