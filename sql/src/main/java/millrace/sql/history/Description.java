package millrace.sql.history;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import millrace.api.data.Column;
import millrace.api.data.Derivation;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Portable;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.ValueType;
import millrace.sql.shape.Outline;
import org.jspecify.annotations.Nullable;

/**
 * The table that a stage's CD or CCD stands for, as the register stores it.
 *
 * @param key the names of its columns
 * @param beforeImages whether each column has a second, for the old value
 * @param remarks whether it has {@link Ibmsnap#REMARKS}
 * @param lastId no column's id is ever used again
 * @param eras oldest first
 */
public record Description(
        List<Field> fields,
        List<String> key,
        boolean inDefaultSchema,
        boolean beforeImages,
        boolean remarks,
        int lastId,
        Shortfall shortfall,
        List<Tie> ties,
        List<Era> eras) {
    public static final Description NONE =
            new Description(List.of(), List.of(), true, false, false, 0, Shortfall.NONE, List.of(), List.of());

    /** It goes into a subscriber's DDL. */
    private static final Pattern DECLARATION =
            Pattern.compile("(\\w+:\\w[\\w ]*(\\(\\d+(,-?\\d+)?\\))?[\\w ]*(\\[])*)?");

    /** A column. The rows that were there before it hold {@code fill}, or else NULL. */
    public record Field(int id, String name, Portable type, boolean nullable, Edit.@Nullable Fill fill) {}

    public static Description parse(String stored) {
        Facts facts = Facts.parse(stored);
        return new Description(
                facts.numbered("column").values().stream()
                        .map(Description::field)
                        .toList(),
                facts.list("key"),
                facts.flag("default-schema"),
                facts.flag("before-images"),
                facts.flag("remarks"),
                (int) facts.number("last-id"),
                Shortfall.in(facts),
                facts.numbered("tie").values().stream().map(Tie::parse).toList(),
                facts.numbered("era").values().stream().map(Era::parse).toList());
    }

    private static Field field(Facts facts) {
        Portable stored = facts.type();
        Portable type = typeOf(stored.portable(), stored.standardDeclaration());
        byte[] fill = HexFormat.of().parseHex(facts.get("fill"));
        return new Field(
                (int) facts.number("id"),
                facts.get("name"),
                type,
                facts.flag("nullable"),
                fill.length == 0 ? null : new Edit.Fill(type.read(fill, 0, fill.length), facts.get("fill-text")));
    }

    private static Portable typeOf(ValueType type, String standard) {
        return new Portable(type, DECLARATION.matcher(standard).matches() ? standard : "");
    }

    /** For a CCD that another program fills. Columns go by their names. */
    public Description of(List<Column> columns, List<String> newKey, boolean hasBeforeImages) {
        return revised(columns, List.of(), new Rest(newKey, true, hasBeforeImages, false, shortfall));
    }

    /** For a history of Millrace's own, once it has taken these edits. */
    Description of(Table history, List<Edit> edits) {
        TableKind.History kind = (TableKind.History) history.kind();
        Derivation derivation = requireNonNull(history.derivation());
        Table base = history.base();
        List<Column> columns = new ArrayList<>();
        for (Column column : base.columns()) {
            columns.add(new Column(
                    history.columns().get(kind.firstData() + columns.size()).name(),
                    column.type(),
                    column.nullable(),
                    false));
        }
        List<String> names = derivation.key().stream()
                .map(column -> columns.get(column).name())
                .toList();
        return revised(
                columns,
                edits,
                new Rest(
                        names,
                        base.inDefaultSchema(),
                        kind.beforeImages(),
                        !kind.isCondensed(),
                        shortfall.of(
                                history,
                                fields.stream().map(Field::name).toList(),
                                columns.stream().map(Column::name).toList())));
    }

    private record Rest(
            List<String> key, boolean inDefaultSchema, boolean beforeImages, boolean remarks, Shortfall shortfall) {}

    private Description revised(List<Column> columns, List<Edit> edits, Rest rest) {
        Map<String, Field> known = new HashMap<>();
        Map<String, Edit.@Nullable Fill> fills = new HashMap<>();
        fields.forEach(field -> known.put(field.name(), field));
        for (Edit edit : edits) {
            if (edit instanceof Edit.DropColumn drop) {
                known.remove(drop.name());
            } else if (edit instanceof Edit.RenameColumn rename && known.containsKey(rename.from())) {
                known.put(rename.to(), requireNonNull(known.remove(rename.from())));
            } else if (edit instanceof Edit.AddColumn add) {
                fills.put(add.name(), add.fill());
            }
        }
        int id = lastId;
        List<Field> now = new ArrayList<>();
        for (Column column : columns) {
            Field was = known.get(column.name());
            id += was == null ? 1 : 0;
            now.add(new Field(
                    was == null ? id : was.id(),
                    column.name(),
                    typeOf(column.type().portable(), column.type().standardDeclaration()),
                    column.nullable(),
                    was == null ? fills.get(column.name()) : was.fill()));
        }
        return new Description(
                now, rest.key, rest.inDefaultSchema, rest.beforeImages, rest.remarks, id, rest.shortfall, ties, eras);
    }

    /** Whether each column that both have is of its former type, or is an integer that is no smaller. */
    public boolean keepsValuesOf(Description former) {
        Map<Integer, Portable> types = new HashMap<>();
        former.fields.forEach(field -> types.put(field.id(), field.type()));
        return fields.stream().allMatch(field -> keeps(field.type(), types.getOrDefault(field.id(), field.type())));
    }

    private static boolean keeps(Portable type, Portable former) {
        ValueType now = type.portable();
        ValueType then = former.portable();
        return type.equals(former)
                || (now.kind() == ValueType.Kind.INTEGER && then.kind() == now.kind() && then.size() <= now.size());
    }

    Description with(List<Tie> newTies, List<Era> newEras) {
        return new Description(
                fields, key, inDefaultSchema, beforeImages, remarks, lastId, shortfall, newTies, newEras);
    }

    /** See {@link Shortfall#lapses}. */
    Description lapsed() {
        return new Description(
                fields, key, inDefaultSchema, beforeImages, remarks, lastId, shortfall.lapsed(), ties, eras);
    }

    public boolean has(String column) {
        return fields.stream().anyMatch(field -> field.name().equals(column));
    }

    /** The one that the rows just after a sequence belong to, unless they have the present columns. */
    public Optional<Era> eraAfter(Sequence sequence) {
        return eras.stream().filter(era -> era.until().isAfter(sequence)).findFirst();
    }

    List<Integer> idsAt(List<Integer> places) {
        return places.stream().map(place -> fields.get(place).id()).toList();
    }

    /** -1 for one that it lacks. */
    public List<Integer> placesOf(List<Integer> ids) {
        return ids.stream()
                .map(fields.stream().map(Field::id).toList()::indexOf)
                .toList();
    }

    public List<Column> columns() {
        return fields.stream()
                .map(field -> new Column(field.name(), field.type(), field.nullable(), false))
                .toList();
    }

    public List<Integer> keyPlaces() {
        return key.stream()
                .map(fields.stream().map(Field::name).toList()::indexOf)
                .toList();
    }

    public Outline outline() {
        return new Outline(
                fields.stream()
                        .map(field -> new Outline.Field(
                                String.valueOf(field.id()),
                                field.name(),
                                field.type().declaration(),
                                field.nullable()))
                        .toList(),
                key,
                List.of());
    }

    @Override
    public String toString() {
        Facts facts = new Facts()
                .putList("key", key)
                .put("default-schema", inDefaultSchema)
                .put("before-images", beforeImages)
                .put("remarks", remarks)
                .put("last-id", lastId);
        shortfall.putIn(facts);
        for (int place = 0; place < fields.size(); place++) {
            facts.put("column:" + place, factsOf(fields.get(place)));
        }
        for (int place = 0; place < ties.size(); place++) {
            facts.put("tie:" + place, ties.get(place).facts());
        }
        for (int place = 0; place < eras.size(); place++) {
            facts.put("era:" + place, eras.get(place).facts());
        }
        return facts.toString();
    }

    private static Facts factsOf(Field field) {
        Facts facts = new Facts()
                .put("id", field.id())
                .put("name", field.name())
                .putType(field.type())
                .put("nullable", field.nullable());
        if (field.fill() != null) {
            facts.put(
                            "fill",
                            HexFormat.of()
                                    .formatHex(field.type().spell(field.fill().value())))
                    .put("fill-text", field.fill().text());
        }
        return facts;
    }
}
