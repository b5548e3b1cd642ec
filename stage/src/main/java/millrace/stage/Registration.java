package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.Stage;
import millrace.api.data.Column;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Sequence;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;
import millrace.sql.Link;
import millrace.sql.history.Description;
import millrace.sql.history.Feed;
import millrace.sql.history.StageTables;
import millrace.sql.match.Naming;
import org.jspecify.annotations.Nullable;

/** Enters a CCD that another program fills into the register. To do so again takes in its present columns, and keeps its synchpoint. */
record Registration(Link link, Stage.External external) {
    Feed run(List<Column> all) {
        Map<String, Column> byName = new LinkedHashMap<>();
        all.forEach(column -> byName.put(Naming.ignoringCase(column.name()), column));
        check(byName);
        List<Column> data = all.stream()
                .filter(column -> !Naming.ignoringCase(column.name()).startsWith(Ibmsnap.PREFIX))
                .toList();
        List<Column> after = data.stream()
                .filter(column -> byName.containsKey(Ibmsnap.BEFORE_IMAGE + Naming.ignoringCase(column.name())))
                .toList();
        boolean beforeImages = 2 * after.size() == data.size();
        List<String> key = external.key().stream()
                .map(name ->
                        requireNonNull(byName.get(Naming.ignoringCase(name))).name())
                .distinct()
                .toList();

        StageTables tables = new StageTables(link.dialect);
        link.durably("set up the stage", () -> tables.create(link.connection));
        Listing listing = Listing.read(link, null);
        String schema = link.dialect.tables().grammar().naming().defaultSchema();
        TableName ccd = new TableName(schema, external.ccd());
        Feed former = former(listing);
        Description was = former == null ? Description.NONE : former.description();
        Description now = was.of(beforeImages ? after : data, key, beforeImages);
        // Nothing says what its rows held before, so any difference has its subscribers refresh.
        boolean same = former != null
                && now.equals(was)
                && ccd.equals(former.ccd())
                && former.condensed() == external.condensed();
        Feed feed = new Feed(
                former == null ? StageTables.newId() : former.id(),
                new TableName(schema, external.table()),
                null,
                ccd,
                external.complete(),
                external.condensed(),
                former == null ? Sequence.ZERO : former.synchpoint(),
                Sequence.ZERO,
                null,
                same ? requireNonNull(former).generation() : StageTables.newId(),
                now);
        link.durably("register " + external.ccd(), () -> tables.save(link.connection, feed, former));
        return feed;
    }

    private @Nullable Feed former(Listing listing) {
        Feed former = listing.feeds.stream()
                .filter(feed ->
                        listing.isInDefaultSchema(feed) && feed.table().name().equals(external.table()))
                .findAny()
                .orElse(null);
        if (former != null && former.capture() != null) {
            throw wrong(
                    "the replication " + former.capture().name() + " fills a source named " + external.table(),
                    "choose another name with --as");
        }
        return former;
    }

    private void check(Map<String, Column> columns) {
        if (columns.isEmpty()) {
            throw wrong(
                    "the stage's default schema has no table named " + external.ccd(),
                    "create it first, or correct its name");
        }
        for (Column needed : Ibmsnap.CCD) {
            Column column = columns.get(needed.name());
            boolean isSequence = needed.type().portable().equals(Sequence.TYPE);
            if (column == null || (isSequence && column.type().portable().kind() != ValueType.Kind.BINARY)) {
                throw wrong(
                        external.ccd() + " has no " + (isSequence ? "binary " : "") + "column " + needed.name(),
                        "give it ibmsnap_commitseq and ibmsnap_intentseq of 16 bytes, ibmsnap_operation and ibmsnap_logmarker");
            }
        }
        for (String name : external.key()) {
            if (!columns.containsKey(Naming.ignoringCase(name))
                    || Naming.ignoringCase(name).startsWith(Ibmsnap.PREFIX)) {
                throw wrong(external.ccd() + " has no column of data named " + name, "correct --key");
            }
        }
    }

    private static ReplicationException wrong(String cause, String remedy) {
        return ReplicationException.stop(new Problem(null, cause, remedy));
    }
}
