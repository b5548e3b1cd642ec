package millrace.kafka.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import millrace.api.data.Column;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import millrace.api.data.Netting;
import millrace.api.data.Portable;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.kafka.source.FormerNames.Use;
import millrace.kafka.source.envelope.Layout;
import millrace.sql.shape.Outline;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/**
 * A topic's table over a stretch of its records.
 *
 * @param netting the most that any record has had so far, since a replay reads older ones in this shape
 * @param emptyAt the last place at which it changed while it had no rows. A load needs no older record, and may find no room for one.
 */
record Shape(
        Subject subject,
        Era era,
        List<Member> members,
        List<String> key,
        Netting netting,
        FormerNames formerNames,
        @Nullable Place emptyAt) {
    /**
     * What stays the same throughout.
     *
     * @param connector the producer's kind of database
     */
    record Subject(String topic, TableName table, boolean inDefaultSchema, String connector) {}

    /** Where the stretch begins. The first has the number 0, and no record is older. */
    record Era(int number, int partition, long offset, Moment moment) {
        static final Era FIRST = new Era(0, 0, 0, Moment.NEVER);

        static Era in(Facts facts) {
            return new Era(
                    (int) facts.number("era"),
                    (int) facts.number("partition"),
                    facts.number("offset"),
                    Moment.parse(facts.get("produced")));
        }

        Facts into(Facts facts) {
            return facts.put("era", number)
                    .put("partition", partition)
                    .put("offset", offset)
                    .put("produced", moment);
        }

        boolean isAfter(Spot spot, long nanos) {
            return number > 0 && (spot.partition() == partition ? spot.offset() < offset : nanos <= moment.nanos());
        }
    }

    /**
     * A column.
     *
     * @param id stays the same for as long as it is the same column
     * @param fill what the rows hold that are older than it
     * @param dropped whether it is kept only since the copy is shared with other partitions
     */
    record Member(
            String id, String name, Portable type, @Nullable Object fill, boolean dropped) {
        static Member added(Era era, Layout.Field field, @Nullable Object fill) {
            return new Member(era.number() + ":" + field.name(), field.name(), field.type(), fill, false);
        }

        Member asDropped() {
            return new Member(id, name, type, null, true);
        }
    }

    static Shape first(Subject subject, Layout layout) {
        return new Shape(
                subject,
                Era.FIRST,
                layout.fields().stream()
                        .map(field -> Member.added(Era.FIRST, field, null))
                        .toList(),
                layout.key(),
                layout.netting(),
                FormerNames.NONE,
                null);
    }

    /** Empty for that of another kind of source. */
    static Optional<Shape> parse(String stored) {
        if (!stored.matches("(?s)(.*&)?topic=.*")) {
            return Optional.empty();
        }
        Facts facts = Facts.parse(stored);
        return Optional.of(new Shape(
                new Subject(
                        facts.get("topic"),
                        new TableName(facts.get("schema"), facts.get("table")),
                        facts.flag("default"),
                        facts.get("connector")),
                Era.in(facts),
                facts.numbered("column").values().stream().map(Shape::member).toList(),
                facts.list("key"),
                facts.has("net") ? Netting.valueOf(facts.get("net")) : Netting.NONE,
                formerNamesIn(facts),
                facts.has("empty") ? Place.parse(facts.get("empty")) : null));
    }

    static Shape of(Table table) {
        return parse(table.shape()).orElseThrow();
    }

    private static Member member(Facts facts) {
        Portable type = facts.type();
        byte[] fill = HexFormat.of().parseHex(facts.get("fill"));
        return new Member(
                facts.get("id"),
                facts.get("name"),
                type,
                fill.length == 0 ? null : type.read(fill, 0, fill.length),
                facts.flag("dropped"));
    }

    private static Facts factsOf(Member member) {
        Object fill = member.fill();
        Facts facts = new Facts()
                .put("id", member.id())
                .put("name", member.name())
                .putType(member.type())
                .put(
                        "fill",
                        fill == null
                                ? ""
                                : HexFormat.of().formatHex(member.type().spell(fill)));
        return member.dropped() ? facts.put("dropped", true) : facts;
    }

    /** An older format has each column's last former name in {@code was}, with no era. */
    private static FormerNames formerNamesIn(Facts facts) {
        Stream<Use> undated = facts.numbered("column").values().stream()
                .filter(column -> column.has("was") && !column.get("was").isEmpty())
                .map(column -> new Use(column.get("was"), column.get("id"), Era.FIRST));
        Stream<Use> dated = facts.numbered("former").values().stream()
                .map(use -> new Use(use.get("name"), use.get("id"), Era.in(use)));
        return new FormerNames(Stream.concat(undated, dated).toList());
    }

    /** The id of the column that a field holds, in a record at which these former names were {@code inUse}. Empty if none is known. */
    String idOf(String field, FormerNames inUse) {
        return inUse.firstOwner(field)
                .or(() -> member(field).map(Member::id))
                .or(() -> formerNames.lastOwner(field))
                .orElse("");
    }

    Shape orLater(Shape other) {
        return era.number() >= other.era.number() ? this : other;
    }

    /** Whether it has gained a column since its topic's oldest row. A row that is newer than it may be of another topic of that name. */
    boolean hasGrownFrom(Shape oldest, long producedNanos) {
        return subject.equals(oldest.subject)
                && producedNanos <= era.moment().nanos()
                && !oldest.names().containsAll(names());
    }

    List<String> names() {
        return members.stream().map(Member::name).toList();
    }

    Optional<Member> member(String name) {
        return members.stream().filter(member -> member.name().equals(name)).findFirst();
    }

    /**
     * Only a key is required, since the source has enforced the rest. The number of partitions is part of the table's shape, so that
     * a new one leads to a new stream.
     */
    Table table(int partitions) {
        return new Table(
                        subject.table(),
                        subject.inDefaultSchema(),
                        members.stream()
                                .map(member ->
                                        new Column(member.name(), member.type(), !key.contains(member.name()), false))
                                .toList(),
                        key.stream().map(names()::indexOf).toList(),
                        key.isEmpty(),
                        facts().put("partitions", partitions).toString(),
                        List.of())
                .withNetChanges(netting);
    }

    /** What has become of the table since it had a former shape. Others may have made the same edits to a copy that is {@code shared}. */
    Evolution since(Shape former, Table table, boolean shared) {
        List<Edit> edits = new ArrayList<>(outline().editsFrom(former.outline()));
        if (!Edit.dropped(edits).isEmpty() && !Edit.added(edits).isEmpty()) {
            edits.add(Edit.Redefine.UNTRACED);
        }
        if (shared && !edits.isEmpty()) {
            edits.add(0, new Edit.Shared());
        }
        Map<String, Edit.Fill> fills = new HashMap<>();
        for (Member member : members) {
            Object fill = member.fill();
            if (fill != null) {
                fills.put(
                        member.name(),
                        new Edit.Fill(fill, fill instanceof byte[] ? Table.show(fill) : Texts.print(fill)));
            }
        }
        return new Evolution(table.name(), table, edits, null, "", false).withLineage("", fills);
    }

    private Outline outline() {
        return new Outline(
                members.stream()
                        .map(member -> new Outline.Field(
                                member.id(), member.name(), member.type().declaration(), !key.contains(member.name())))
                        .toList(),
                key,
                List.of());
    }

    private Facts facts() {
        Facts facts = era.into(new Facts())
                .put("topic", subject.topic())
                .put("schema", subject.table().schema())
                .put("table", subject.table().name())
                .put("default", subject.inDefaultSchema())
                .put("connector", subject.connector())
                .putList("key", key);
        if (netting != Netting.NONE) {
            facts.put("net", netting);
        }
        if (emptyAt != null) {
            facts.put("empty", emptyAt);
        }
        for (int column = 0; column < members.size(); column++) {
            facts.put("column:" + column, factsOf(members.get(column)));
        }
        for (int place = 0; place < formerNames.uses().size(); place++) {
            Use use = formerNames.uses().get(place);
            facts.put(
                    "former:" + place,
                    use.until().into(new Facts()).put("name", use.name()).put("id", use.id()));
        }
        return facts;
    }
}
