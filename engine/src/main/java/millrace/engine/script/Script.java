package millrace.engine.script;

import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.ReplicationScript;
import millrace.api.ScriptLog;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import org.jspecify.annotations.Nullable;

/** One instance of a user's class, which is made when it is first needed. Any thread may call it, and each side's calls take turns. */
public final class Script {
    final Object readerSide = new Object();

    /** Where any process on this machine finds it. */
    final String location;

    private final String name;
    private final AtomicBoolean logs = new AtomicBoolean();
    private final Supplier<Made> maker;

    private final Object writerSide = new Object();
    private volatile @Nullable Made made;

    /** The instance, and what its classes show. {@code names} tells whether they name a method, or hold a text. */
    public record Made(ReplicationScript instance, Set<Hook> overridden, Predicate<String> names) {
        public Made(ReplicationScript instance, Predicate<String> names) {
            this(instance, overriddenBy(instance.getClass()), names);
        }
    }

    /** One event. */
    @FunctionalInterface
    interface Call {
        void on(ReplicationScript script) throws Exception;
    }

    /** The name is for messages. */
    public Script(String name, String location, Supplier<Made> maker) {
        this.name = name;
        this.location = location;
        this.maker = maker;
    }

    /** Compiles it, unless that is done. The first output stays, since several replications may share it. */
    public void logTo(Consumer<String> output) {
        ReplicationScript instance = made().instance();
        if (!logs.getAndSet(true)) {
            ScriptLog.direct(instance, output);
        }
    }

    boolean overrides(Hook hook) {
        return made().overridden().contains(hook);
    }

    boolean keepsRows() {
        return overrides(Hook.AFTER_MAPPING) && names("keepRow");
    }

    boolean aborts() {
        return names("abort");
    }

    /** A guess from its names: one that never asks for the operation is taken to treat a row's insert and its delete alike. */
    boolean mayAbortDeletesAlone() {
        return aborts() && names("operation");
    }

    /** Whether it may do anything about a column with one of these names. {@code filled} is whether that holds more than NULL. */
    boolean mayActOn(List<String> spellings, boolean filled) {
        return (names("setAfter") || aborts())
                && (spellings.stream().anyMatch(this::names) || (filled && walksColumns()));
    }

    private boolean walksColumns() {
        return names("columns") && Stream.of("iterator", "forEach", "stream").anyMatch(this::names);
    }

    private boolean names(String word) {
        return made().names().test(word);
    }

    boolean setsOldValues() {
        return names("setBefore");
    }

    /** A failure names the {@code subject}, which prints as the row that the event is about. */
    void call(Hook hook, @Nullable Object subject, Call call) {
        Made script = made();
        if (!script.overridden().contains(hook)) {
            return;
        }
        synchronized (hook.isOfReader() ? readerSide : writerSide) {
            try {
                call.on(script.instance());
            } catch (OutOfMemoryError e) {
                throw e;
            } catch (Throwable e) {
                // Fetching a value for the script may fail as any other work at the source does.
                throw e instanceof ReplicationException own && own.kind() != ReplicationException.Kind.REJECTED
                        ? own
                        : failure(hook, subject, e);
            }
        }
    }

    private ReplicationException failure(Hook hook, @Nullable Object subject, Throwable cause) {
        ClassLoader own = made().instance().getClass().getClassLoader();
        String line = Stream.of(cause.getStackTrace())
                .filter(frame -> Objects.equals(frame.getClassLoaderName(), own.getName()))
                .findFirst()
                .map(frame -> " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")")
                .orElse("");
        Problem problem = new Problem(
                null,
                "the script " + name + " failed in " + hook + (subject == null ? "" : ", at " + subject) + ": " + cause
                        + line,
                "correct the script, and run again. Nothing is lost");
        return new ReplicationException(ReplicationException.Kind.FATAL, problem.toString(), cause);
    }

    private Made made() {
        Made known = made;
        return known != null ? known : make();
    }

    synchronized Made make() {
        Made known = made;
        if (known == null) {
            known = maker.get();
            made = known;
        }
        return known;
    }

    private static Set<Hook> overriddenBy(Class<?> type) {
        Set<String> methods = Stream.of(type.getMethods())
                .filter(method -> !method.getDeclaringClass().equals(ReplicationScript.class))
                .map(Method::getName)
                .collect(Collectors.toSet());
        Set<Hook> hooks = EnumSet.allOf(Hook.class);
        hooks.removeIf(hook -> !methods.contains(hook.toString()));
        return hooks;
    }
}
