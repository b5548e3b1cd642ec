package millrace.api.connector;

import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;

/** Threads that never keep the process alive. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String job) {
        return work -> {
            Thread thread = new Thread(work, "millrace-" + job);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Gives each piece of work a new one. */
    public static Executor onePerTask(String job) {
        return work -> named(job).newThread(work).start();
    }
}
