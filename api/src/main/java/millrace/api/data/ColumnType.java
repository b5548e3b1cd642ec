package millrace.api.data;

import org.jspecify.annotations.Nullable;

/**
 * A column's type at the source. A cell keeps the source's own encoding, and only its type can read it. A target of the
 * same engine may recognise the implementation and pass the bytes through.
 */
public interface ColumnType {
    /** The type as the source declares it, such as {@code numeric(12,2)}. */
    String declaration();

    /** What any engine needs to know of it. */
    ValueType portable();

    /** What its declaration means, where the engine lets a column hold more. Scripts get those values that fit it in that form. */
    default ValueType intended() {
        return portable();
    }

    /** The name of the rule by which it takes some different texts for equal, or nothing if it takes none. */
    String collation();

    /** Whether equal values are known to have equal bytes. 1.0 and 1.00 do not, unless the type fixes the scale. */
    boolean hasOneSpelling();

    /** Whether it gives back each text as it was given, where another type would parse it and print it anew. */
    default boolean keepsTexts() {
        return false;
    }

    /** Decodes one value, into the class that its {@linkplain #portable() kind} names. */
    Object read(byte[] bytes, int offset, int length);

    /**
     * For a type that every server of its engine has, the engine's scheme, a colon and its declaration. Otherwise empty. A stage
     * hands it on, so that a copy in that engine gets the same type.
     */
    default String standardDeclaration() {
        return "";
    }

    /** The bytes of a cell that holds exactly this value, or null if there is none. A length is left for the target to judge. */
    default byte @Nullable [] spell(Object value) {
        return null;
    }
}
