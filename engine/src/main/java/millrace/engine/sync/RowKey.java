package millrace.engine.sync;

import com.dynatrace.hash4j.hashing.Hashing;

/** A row of either side. Two are equal if the databases take them for one row. */
record RowKey(Pair pair, String text) {
    /** The same for every branch of a hub. */
    long longHash() {
        return Hashing.komihash5_0()
                .hashStream()
                .putString(pair.hub.name().name())
                .putString(text)
                .getAsLong();
    }
}
