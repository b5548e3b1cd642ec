package millrace.api.data;

import java.util.Arrays;

/** A growing, unsynchronised byte buffer with big-endian numbers, for encoding rows. */
public final class Bytes {
    private byte[] array;
    private int size;

    public Bytes(int capacity) {
        array = new byte[capacity];
    }

    /** A {@code VarHandle} is slower on the whole, since it pays off only once it is fully compiled. */
    public static int readInt(byte[] bytes, int at) {
        return bytes[at] << 24 | (bytes[at + 1] & 0xFF) << 16 | (bytes[at + 2] & 0xFF) << 8 | (bytes[at + 3] & 0xFF);
    }

    public static long readLong(byte[] bytes, int at) {
        return (long) readInt(bytes, at) << 32 | (readInt(bytes, at + Integer.BYTES) & 0xFFFFFFFFL);
    }

    public static int readUnsignedShort(byte[] bytes, int at) {
        return (bytes[at] & 0xFF) << 8 | (bytes[at + 1] & 0xFF);
    }

    public static void putInt(byte[] bytes, int at, int value) {
        bytes[at] = (byte) (value >> 24);
        bytes[at + 1] = (byte) (value >> 16);
        bytes[at + 2] = (byte) (value >> 8);
        bytes[at + 3] = (byte) value;
    }

    public void writeByte(int value) {
        reserve(1);
        array[size++] = (byte) value;
    }

    public void writeShort(int value) {
        reserve(Short.BYTES);
        array[size++] = (byte) (value >> 8);
        array[size++] = (byte) value;
    }

    public void writeInt(int value) {
        reserve(Integer.BYTES);
        putInt(array, size, value);
        size += Integer.BYTES;
    }

    public void writeLong(long value) {
        writeInt((int) (value >> 32));
        writeInt((int) value);
    }

    /** Writes a number that is not negative in decimal, with zeros in front to make at least this many digits. */
    public void writeDigits(long value, int fewest) {
        int digits = 1;
        for (long rest = value; rest >= 10; rest /= 10) {
            digits++;
        }
        digits = Math.max(digits, fewest);
        reserve(digits);
        long rest = value;
        for (int at = size + digits - 1; at >= size; at--, rest /= 10) {
            array[at] = (byte) ('0' + rest % 10);
        }
        size += digits;
    }

    /** Leaves room for a cell's length, which {@link #endCell} fills in. */
    public int beginCell() {
        writeInt(0);
        return size;
    }

    public void endCell(int begun) {
        putInt(array, begun - Row.HEADER, size - begun);
    }

    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    public void write(byte[] bytes, int offset, int length) {
        reserve(length);
        System.arraycopy(bytes, offset, array, size, length);
        size += length;
    }

    public void writeCell(byte[] value) {
        writeInt(value.length);
        write(value);
    }

    /** Copies the cell at this offset of a row, length and all. */
    public void writeCell(Row row, int cell) {
        write(row.bytes(), cell, row.next(cell) - cell);
    }

    /** The buffer itself, valid up to {@link #size()} and until the next write. */
    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    /** The cells that were written, as a row that shares the buffer. */
    public Row asRow() {
        return new Row(array, 0, size);
    }

    /** The content in an array of its exact length, which may be the buffer itself. */
    public byte[] toArray() {
        return size == array.length ? array : Arrays.copyOf(array, size);
    }

    /** Drops all after the first so many bytes. */
    public void cut(int newSize) {
        size = newSize;
    }

    public void clear() {
        size = 0;
    }

    private void reserve(int more) {
        if (more > array.length - size) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(size, more), array.length + array.length / 2));
        }
    }
}
