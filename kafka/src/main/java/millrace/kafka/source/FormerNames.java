package millrace.kafka.source;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import millrace.kafka.source.Shape.Era;

/**
 * The names that a table's columns have given up, oldest first. A replay reads old records into the present shape, where a name may be
 * gone or stand for another column.
 */
record FormerNames(List<Use> uses) {
    static final FormerNames NONE = new FormerNames(List.of());

    /** A field of this name held the column of this id, up to an era. */
    record Use(String name, String id, Era until) {}

    FormerNames and(List<Use> more) {
        return new FormerNames(Stream.concat(uses.stream(), more.stream()).toList());
    }

    /** Those that were still in use at a record. */
    FormerNames at(Spot spot, long nanos) {
        return new FormerNames(
                uses.stream().filter(use -> use.until().isAfter(spot, nanos)).toList());
    }

    /** The id of the first column that had this name. */
    Optional<String> firstOwner(String name) {
        return owners(name).findFirst();
    }

    Optional<String> lastOwner(String name) {
        return owners(name).reduce((earlier, later) -> later);
    }

    private Stream<String> owners(String name) {
        return uses.stream().filter(use -> use.name().equals(name)).map(Use::id);
    }
}
