package millrace.postgres.values;

import java.sql.SQLException;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import org.postgresql.util.PGBinaryObject;
import org.postgresql.util.PGobject;

/** A one-dimensional array in PostgreSQL's binary form, whose elements are laid out exactly as a row's cells are. */
public final class ArrayParameter extends PGobject implements PGBinaryObject {
    private static final int HEADER_BYTES = 20;

    private final Bytes bytes;

    /** Expects exactly this many elements, of about this many bytes in all. */
    public ArrayParameter(Carriers.Carrier carrier, int elements, int expectedBytes) {
        setType(carrier.driverName());
        bytes = new Bytes(HEADER_BYTES + expectedBytes);
        bytes.writeInt(1); // dimensions
        bytes.writeInt(1); // may hold NULLs
        bytes.writeInt((int) carrier.element());
        bytes.writeInt(elements);
        bytes.writeInt(1); // lower bound
    }

    /** An absent cell is sent as NULL. */
    public void add(Row row, int cell) {
        if (row.length(cell) < 0) {
            bytes.writeInt(Row.NULL);
        } else {
            bytes.writeCell(row, cell);
        }
    }

    /** Adds an element to an array of {@code integer}. */
    public void add(int number) {
        bytes.writeInt(Integer.BYTES);
        bytes.writeInt(number);
    }

    @Override
    public boolean isNull() {
        return false;
    }

    @Override
    public int lengthInBytes() {
        return bytes.size();
    }

    @Override
    public void toBytes(byte[] into, int offset) {
        System.arraycopy(bytes.array(), 0, into, offset, bytes.size());
    }

    @Override
    public void setByteValue(byte[] value, int offset) throws SQLException {
        throw new java.sql.SQLFeatureNotSupportedException("an array parameter is never read from a result");
    }
}
