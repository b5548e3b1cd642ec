package millrace.postgres.target;

import static java.util.Objects.requireNonNull;

import millrace.postgres.values.PostgresType;
import org.jspecify.annotations.Nullable;

/**
 * How one of the source's columns is written.
 *
 * @param index its place among the source's columns
 * @param name quoted
 * @param wire the type whose binary form its cells have
 * @param cast what turns a value of that type into one for the column. Empty if the bytes can go straight in.
 * @param check null if the column holds every value of the source's type
 * @param comparable its value in the row {@code t}, in a type that has the equality operator. A domain may have none.
 * @param probeRank how well it narrows a search for a row of a multiset. 0 if it cannot.
 * @param held its own type, as it is read back
 */
record TargetColumn(
        int index,
        String name,
        String declaration,
        String wire,
        String cast,
        @Nullable RoundTrip check,
        String comparable,
        String equality,
        boolean alwaysIdentity,
        int probeRank,
        PostgresType held) {

    /**
     * The test that a value survives another type: converted there and back, it is the same.
     *
     * @param asSource the cast from the wire type to the source's
     * @param back the cast from the column's type to the source's
     * @param byValue whether to compare as numbers, which ignores trailing zeros. Otherwise their texts are compared.
     */
    record RoundTrip(String asSource, String back, boolean byValue) {}

    /** A condition that holds if the column cannot hold the value exactly. */
    String unfit(String value) {
        RoundTrip trip = requireNonNull(check);
        String form = trip.byValue() ? "" : "::text COLLATE \"C\"";
        return "(" + value + cast + trip.back() + form + " IS DISTINCT FROM " + value + trip.asSource() + form + ")";
    }
}
