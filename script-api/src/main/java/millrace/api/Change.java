package millrace.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row that is inserted, updated or deleted. A loaded row is an insert. It is valid only during its event.
 *
 * <p>A value is null, or a {@code Boolean}, {@code Integer}, {@code Long}, {@code BigDecimal}, {@code Float}, {@code Double},
 * {@code String}, {@code byte[]}, {@code UUID}, {@code LocalDate}, {@code LocalTime}, {@code Duration}, {@code LocalDateTime} or
 * {@code OffsetDateTime}. One that no such class can hold, such as the date {@code infinity}, is its text. A column that the table
 * lacks is an {@link IllegalArgumentException}.
 */
public interface Change {
    /** The table's name as the replication file has it: with its schema, unless that is the default one. */
    String table();

    /** The names of its columns, in order. */
    List<String> columns();

    Operation operation();

    /** Whether the row was read from the table, and not from the log. */
    boolean isLoaded();

    /** The old value. Null for an insert, and where the log has none, which is so for all but the key unless it has whole old rows. */
    @Nullable
    Object before(String column);

    /** Whether the old value is known, which tells a NULL from one that the log does not have. */
    boolean hasBefore(String column);

    /** The new value, or null for a delete. A large one that the log left out is fetched from the source, as it is now. */
    @Nullable
    Object after(String column);

    /** Replaces the new value with one that the column's type holds exactly. A delete has no new row, so this leaves one as it is. */
    void setAfter(String column, @Nullable Object value);

    /** Replaces the old value, by which the target may find the row. An insert has no old row, so this leaves one as it is. */
    void setBefore(String column, @Nullable Object value);

    /** In {@code onAfterMapping}, turns a delete into an update of just the columns that are then set. */
    void keepRow();

    /** Keeps the change from the target, for good. It gets no further event. */
    void abort();

    /** By the source's clock. For a loaded row, the time at which it was read. */
    Instant commitTime();

    /** The source's number for the transaction. 0 for a loaded row, and where the source has none. */
    long transactionId();
}
