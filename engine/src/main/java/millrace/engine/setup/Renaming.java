package millrace.engine.setup;

import java.util.Optional;
import millrace.api.connector.Problem;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.target.Destination;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a copy follows its table to a new name. One that does not stays behind, and another is loaded. That would lose the
 * changes that wait for a history, which stops the run instead.
 *
 * @param state what is stored under the former name
 */
record Renaming(Settings settings, Destination destination, Evolution evolution, TableProgress state, Claims claims) {
    /** What stands for a copy's incarnation while DDL that commits by itself may or may not have given it this name. */
    static String markOf(Destination destination) {
        return "becoming " + destination.name();
    }

    /** The reload that is asked for a table. That is stored with its state, which may yet have the former name. */
    static @Nullable Phase asked(Requests requests, Evolution evolution) {
        Phase asked = requests.reloadOf(evolution.table().name());
        return asked == null ? requests.reloadOf(evolution.former()) : asked;
    }

    static Problem outOfTheFile(TableName former, TableName present) {
        return new Problem(
                former,
                "it is now named " + present + ", which `tables` leaves out, and its history has to get every change",
                "write the new name in place of the former one. Nothing is lost. Or end its history here, by giving "
                        + present + " `skip: true`");
    }

    boolean isPossible() {
        return keepsName()
                || ((Lookback.hasItsRows(state) || isHistory() || awaitsRefresh())
                        && !isTaken()
                        && staysInSchema()
                        && !claims.isShared(destination.table(), state.copy()));
    }

    /** {@code formerWanted} is whether the file still covers the former name, which a former shape is read under. */
    Optional<Problem> loss(boolean formerWanted) {
        TableName former = MappingName.parse(evolution.former()).table();
        if (!isHistory() || (isPossible() && (formerWanted || !evolution.leavesValuesBehind()))) {
            return Optional.empty();
        }
        String cause = "it was " + former + ", and " + state.copy() + " has to get every change, but ";
        String skip = ". Nothing is lost. Or start anew without the changes that wait, by giving " + former
                + " `skip: true` under `tables`";
        if (isPossible()) {
            return problem(
                    cause + "those that wait can be read only under the former name",
                    "run with both names under `tables`, each with the same options, until the run asks to take out "
                            + former + skip);
        }
        return staysInSchema()
                ? problem(
                        cause + "it cannot be renamed, since the target has a table " + destination.name(),
                        "rename or drop that table, or name another with `as`" + skip)
                : problem(
                        cause + "it cannot move to the schema "
                                + destination.name().schema(),
                        "keep it where it is, by `as: " + state.copy() + "`" + skip);
    }

    private Optional<Problem> problem(String cause, String remedy) {
        return Optional.of(new Problem(destination.table().name(), cause, remedy));
    }

    private boolean isHistory() {
        return settings.tables().keepsChanges(destination.table())
                && state.phase() != Phase.LOADING
                && state.phase() != Phase.DROPPED;
    }

    /** Each run of {@code mode: refresh} marks every table before it looks at the source. */
    private boolean awaitsRefresh() {
        return settings.conduct().refreshes() && state.phase() == Phase.RELOADING;
    }

    private boolean keepsName() {
        return state.copy().equals(destination.name().dotted());
    }

    private boolean isTaken() {
        return destination.exists() && !state.incarnation().equals(markOf(destination)) && !isRespelt();
    }

    private boolean isRespelt() {
        return destination.traits().contains(Destination.Trait.CASELESS_NAME)
                && state.copy().equalsIgnoreCase(destination.name().dotted())
                && state.isOf(destination);
    }

    private boolean staysInSchema() {
        return state.copy().startsWith(destination.name().schema() + ".");
    }
}
