package millrace.api.target;

import java.util.List;
import millrace.api.data.Edit;
import millrace.api.data.TableName;
import millrace.api.source.Definition;

/** One connection that makes a copy follow a schema change. It knows the copy as the latest {@link Target#inspect} found it. */
public interface Alterer extends AutoCloseable {
    /** Whether DDL waits for the commit. If not, a failure or a kill can leave it half done. */
    boolean undoesDdl();

    /** Creates and alters the named types that the table needs, and commits. Returns a note on each that was refused. */
    List<String> prepareTypes(Definition definition, List<Edit> edits);

    /** Gives the copy, which has this name in the same schema, the destination's. If that exists, an earlier try has done so. */
    void rename(String formerName, Destination destination);

    /** Whether {@link #alter} could leave every row right. Changes nothing. */
    boolean canKeepRows(Rework rework);

    /** Unless it has to {@code keepRows}, it passes over what is done already, and only the structure ends up right. */
    void alter(Rework rework, boolean keepRows);

    void clear(Destination destination);

    /** Drops the copy, unless it has columns that are the user's own, which is a failure. */
    void drop(Rework rework);

    /** Commits, together with the state of a table that was stored under the former name. */
    void commit(TableName former, TableName table, TableProgress state);

    /** Undoes what is uncommitted. */
    @Override
    void close();

    /**
     * What a copy has to take.
     *
     * @param created whether Millrace created it. In any other, types that the user chose are left alone.
     * @param droppedNames the copy's names for the columns that the edits drop, which the mapping may no longer know
     */
    record Rework(
            Destination destination,
            List<Edit> edits,
            Definition definition,
            boolean created,
            List<String> droppedNames) {}
}
