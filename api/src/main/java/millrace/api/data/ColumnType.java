package millrace.api.data;

/**
 * A column's type at the source. A cell keeps the source's own encoding, and only its type can read it. A target of the
 * same engine may recognise the implementation and pass the bytes through.
 */
public interface ColumnType {
    /** The type as the source declares it, such as {@code numeric(12,2)}. */
    String declaration();

    /** Decodes one value. A value that has no exact Java type comes back as a copy of its bytes. */
    Object read(byte[] bytes, int offset, int length);
}
