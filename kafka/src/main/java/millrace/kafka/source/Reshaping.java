package millrace.kafka.source;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import millrace.api.data.Netting;
import millrace.api.data.ValueType;
import millrace.api.data.ValueType.Kind;
import millrace.kafka.source.Shape.Member;
import millrace.kafka.source.envelope.Layout;
import millrace.kafka.source.envelope.Unreadable;

/**
 * Works out the schema change that lies between a table's shape and a newer record. A topic shows only its outcome, so a change that
 * may have given the older rows other values is left to the user.
 *
 * @param before the place just before the record
 */
record Reshaping(Scope scope, Shape former, Layout layout, Spot spot, Place before) {
    private static final int LONG_DIGITS = 19;

    /** Empty if the record fits the table as it is. */
    Optional<Shape> at(Moment moment) {
        Shape.Era era = new Shape.Era(former.era().number() + 1, spot.partition(), spot.offset(), moment);
        List<Member> absent = former.members().stream()
                .filter(member -> !layout.names().contains(member.name()))
                .toList();
        List<Member> gone = absent.stream().filter(member -> !member.dropped()).toList();
        List<String> added = layout.names().stream()
                .filter(name -> former.member(name).isEmpty())
                .toList();
        boolean renames = scope.names("rename", spot) && gone.size() == added.size();
        if (!gone.isEmpty() && !added.isEmpty() && !renames) {
            doubt(
                    "it lacks "
                            + String.join(", ", gone.stream().map(Member::name).toList()) + " and has "
                            + String.join(", ", added) + ", and a topic does not say whether columns were renamed",
                    gone.size() == added.size()
                            ? "if they were, add rename=" + spot + " to the source's address. If not, "
                            : "");
        }
        List<Member> members = new ArrayList<>();
        Iterator<Member> renamed = gone.iterator();
        for (Layout.Field field : layout.fields()) {
            Optional<Member> was =
                    former.member(field.name()).or(() -> Optional.ofNullable(renames ? renamed.next() : null));
            members.add(was.isPresent() ? keep(was.get(), field, era) : add(field, era));
        }
        if (!renames && !Set.copyOf(layout.key()).equals(Set.copyOf(former.key()))) {
            doubt("its key is no longer (" + String.join(", ", former.key()) + ")", "");
        }
        if (scope.isShared()) {
            // Other partitions may still have values for them.
            absent.stream()
                    .filter(member -> member.dropped() || !renames)
                    .map(Member::asDropped)
                    .forEach(members::add);
        }
        Netting netting = former.netting().or(layout.netting());
        return Set.copyOf(members).equals(Set.copyOf(former.members()))
                        && Set.copyOf(layout.key()).equals(Set.copyOf(former.key()))
                        && netting == former.netting()
                ? Optional.empty()
                : Optional.of(new Shape(
                        former.subject(),
                        era,
                        members,
                        layout.key(),
                        netting,
                        namesGivenUp(members, era),
                        isEmpty() ? before : former.emptyAt()));
    }

    private FormerNames namesGivenUp(List<Member> members, Shape.Era era) {
        return former.formerNames()
                .and(former.members().stream()
                        .filter(was -> members.stream()
                                .noneMatch(now ->
                                        now.id().equals(was.id()) && now.name().equals(was.name())))
                        .map(was -> new FormerNames.Use(was.name(), was.id(), era))
                        .toList());
    }

    /** Nothing can be wrong with the rows of a copy that has none. */
    private boolean isEmpty() {
        return before.latest().equals(Moment.NEVER);
    }

    private Member add(Layout.Field field, Shape.Era era) {
        if (!field.explained()) {
            doubt("it has the new column " + field.name() + ", and does not say what the older rows hold in that", "");
        }
        return Member.added(era, field, isEmpty() ? null : field.fill());
    }

    private Member keep(Member was, Layout.Field field, Shape.Era era) {
        if (was.dropped()) {
            doubt(
                    "it has the dropped column " + field.name()
                            + " again, in which older rows still hold the former values",
                    "");
        }
        if (!was.type().equals(field.type())
                && !widens(was.type().portable(), field.type().portable())) {
            if (isEmpty()) {
                return Member.added(era, field, null);
            }
            doubt(
                    "its column " + field.name() + " is no longer " + was.type().declaration()
                            + ", which may have changed its values",
                    "");
        }
        return new Member(was.id(), field.name(), field.type(), was.fill(), false);
    }

    private static boolean widens(ValueType from, ValueType to) {
        if (from.kind() == Kind.INTEGER && to.kind() == Kind.DECIMAL) {
            return to.size() == 0 || to.size() - to.scale() >= LONG_DIGITS;
        }
        if (from.kind() == Kind.DECIMAL && to.equals(ValueType.of(Kind.DECIMAL))) {
            return true;
        }
        return from.kind() == to.kind()
                && to.scale() >= from.scale()
                && (to.size() == 0 || (from.size() > 0 && to.size() >= from.size()));
    }

    private void doubt(String cause, String otherRemedy) {
        if (!isEmpty() && !scope.names("accept", spot)) {
            throw new Unreadable(
                    cause,
                    otherRemedy + "add accept=" + spot
                            + " to the source's address, to alter the copy by the columns' names."
                            + " Its older rows are right again once the producer has sent them anew");
        }
    }
}
