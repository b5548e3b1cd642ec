package millrace.engine.kind;

import millrace.api.data.ColumnType;
import millrace.api.data.ValueType;

/** A key's type with its collation left behind. A history has to keep apart every two spellings that a subscriber may. */
record Exact(ColumnType type) implements ColumnType {
    @Override
    public String declaration() {
        return type.declaration();
    }

    @Override
    public ValueType portable() {
        return type.portable();
    }

    @Override
    public String collation() {
        return "";
    }

    @Override
    public boolean hasOneSpelling() {
        return true;
    }

    @Override
    public Object read(byte[] bytes, int offset, int length) {
        return type.read(bytes, offset, length);
    }
}
