package millrace.kafka.source;

import java.util.Arrays;
import millrace.kafka.source.envelope.Envelope;
import millrace.kafka.source.envelope.LogPlace;

/**
 * How far in the database's log one partition's records have come, by which those are known that their producer sends again.
 *
 * <p>A log's positions may start anew, as after a failover. Its clock then goes on, whereas a repeated change keeps its time. At the
 * furthest place itself, the next row of a bulk insert may look just like a repeat, so that takes a restart of the producer too.
 *
 * @param newestMicros the latest time of any change so far, by the database's clock
 * @param firstRow a hash of the first row at this place
 * @param run that of the last record: see {@link Entry#run}
 * @param applied how many records at this place were applied
 * @param awaited how many of those are yet to come again, in a repeat that is being passed over
 */
record Frontier(LogPlace place, long newestMicros, int firstRow, int run, long applied, long awaited) {
    /** At a record that is the first at its place. */
    static Frontier at(Entry entry, long newestMicros) {
        Envelope.Origin origin = entry.origin();
        return new Frontier(
                origin.place(), Math.max(newestMicros, origin.epochMicros()), rowOf(entry), entry.run(), 1, 0);
    }

    static Frontier parse(String text) {
        String[] parts = text.split(";", -1);
        return new Frontier(
                LogPlace.parse(parts[0]),
                Long.parseLong(parts[1]),
                Integer.parseInt(parts[2]),
                Integer.parseInt(parts[3]),
                Long.parseLong(parts[4]),
                Long.parseLong(parts[5]));
    }

    /** Whether the producer has gone back at this record. If it does so again before it is level, that is still one repeat. */
    boolean isRewoundBy(Entry entry) {
        boolean restartsPlace = entry.run() != run && rowOf(entry) == firstRow;
        return awaited < applied
                && (isBeyond(entry) || (isLevelWith(entry) && (restartsPlace || hasPlaceToItself(entry))));
    }

    Frontier awaitingRepeats() {
        return new Frontier(place, newestMicros, firstRow, run, applied, applied);
    }

    boolean awaits(Entry entry) {
        return awaited > 0 && (isBeyond(entry) || isLevelWith(entry));
    }

    Frontier afterRepeat(Entry entry) {
        return new Frontier(
                place, newestMicros, firstRow, entry.run(), applied, isLevelWith(entry) ? awaited - 1 : awaited);
    }

    Frontier afterApplying(Entry entry) {
        return isLevelWith(entry)
                ? new Frontier(place, newestMicros, firstRow, entry.run(), applied + 1, 0)
                : at(entry, newestMicros);
    }

    boolean isInSnapshotOf(Entry entry) {
        return place.kind() == LogPlace.Kind.SNAPSHOT
                && place.position() == entry.origin().logged();
    }

    private boolean isBeyond(Entry entry) {
        return entry.origin().place().isBefore(place) && entry.origin().epochMicros() <= newestMicros;
    }

    private boolean isLevelWith(Entry entry) {
        return entry.origin().place().isAt(place);
    }

    /** PostgreSQL logs only inserts in bulk. */
    private boolean hasPlaceToItself(Entry entry) {
        return place.kind() == LogPlace.Kind.WAL && entry.envelope().kind() != Envelope.Kind.INSERT;
    }

    private static int rowOf(Entry entry) {
        Envelope envelope = entry.envelope();
        return Arrays.deepHashCode(envelope.kind() == Envelope.Kind.INSERT ? envelope.after() : envelope.before());
    }

    @Override
    public String toString() {
        return place + ";" + newestMicros + ";" + firstRow + ";" + run + ";" + applied + ";" + awaited;
    }
}
