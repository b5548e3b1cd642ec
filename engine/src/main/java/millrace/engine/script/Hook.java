package millrace.engine.script;

import java.util.Set;

/** The events that a replication gives. Each prints as its method's name. */
public enum Hook {
    PREPARE_REFRESH("onPrepareRefresh"),
    PREPARE_MIRRORING("onPrepareMirroring"),
    BEFORE_MAPPING("onBeforeMapping"),
    AFTER_MAPPING("onAfterMapping"),
    CONFLICT("onConflict"),
    LATE_CONFLICT("onLateConflict"),
    BEFORE_REFRESH("onBeforeRefresh"),
    BEFORE_TRUNCATE("onBeforeTruncate"),
    AFTER_TRUNCATE("onAfterTruncate"),
    BEFORE_MIRRORING("onBeforeMirroring"),
    BEFORE_EXECUTE("onBeforeExecute"),
    EXECUTE_ERROR("onExecuteError"),
    AFTER_EXECUTE("onAfterExecute"),
    RECEIVER_CHANGED("onReceiverChanged"),
    AFTER_REFRESH("onAfterRefresh"),
    AFTER_MIRRORING("onAfterMirroring"),
    CRITICAL_ERROR("onCriticalError"),
    ERROR("onError");

    static final Set<Hook> OF_MAPPING = Set.of(BEFORE_MAPPING, AFTER_MAPPING);
    static final Set<Hook> OF_EXECUTION = Set.of(BEFORE_EXECUTE, EXECUTE_ERROR, AFTER_EXECUTE);
    static final Set<Hook> OF_REFRESH =
            Set.of(PREPARE_REFRESH, BEFORE_REFRESH, BEFORE_TRUNCATE, AFTER_TRUNCATE, AFTER_REFRESH);

    static final Set<Hook> THAT_REWRITE_AT_TARGET = Set.of(BEFORE_TRUNCATE, BEFORE_EXECUTE, EXECUTE_ERROR);
    static final Set<Hook> OF_UNITS = Set.of(BEFORE_MIRRORING, RECEIVER_CHANGED, AFTER_MIRRORING);

    private final String method;

    Hook(String method) {
        this.method = method;
    }

    boolean isOfReader() {
        return compareTo(BEFORE_REFRESH) < 0;
    }

    @Override
    public String toString() {
        return method;
    }
}
