package millrace.web.watch;

import java.io.OutputStream;
import java.util.List;

/** A replication of this process. No text that it gives holds a password. */
public interface Subject {
    Outline outline();

    /** Asks its databases, on connections that stay open until {@link #release}. One thread at a time calls the two. */
    Reading read();

    void release();

    /**
     * Runs a command to its end, and returns the exit status. Any thread may call this.
     *
     * @param tables for a refresh, where none means all
     */
    int perform(Command command, List<String> tables, OutputStream results, OutputStream news);

    /** Hides the passwords that a message may quote. */
    String censor(String message);

    /**
     * What stays the same while it runs.
     *
     * @param cyclic whether it lets go of its databases between cycles
     * @param ofServers if not, a connection may keep other programs from a file, so it is read only on demand
     * @param commanded false for the capture of a list of targets, which commands do not address
     */
    record Outline(
            String name,
            String source,
            String target,
            boolean twoWay,
            boolean cyclic,
            boolean ofServers,
            boolean commanded) {}
}
