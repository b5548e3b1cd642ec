package millrace.engine.load;

import millrace.engine.script.Scripting;
import millrace.engine.share.Share;
import millrace.engine.write.Flow;

/**
 * What a load may take of the process, and the scripts that hear of it.
 *
 * @param mostBytes the size of each connection's batch, unless its target likes them smaller
 * @param mostRows the same in rows
 */
public record Filling(int connections, long mostBytes, int mostRows, Share share, Scripting scripting) {
    boolean countsRows() {
        return mostRows != Flow.UNBOUNDED;
    }
}
