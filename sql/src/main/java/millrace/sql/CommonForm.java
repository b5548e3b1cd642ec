package millrace.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Stream;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.sql.match.Copy;
import millrace.sql.match.Naming;
import millrace.sql.match.Written;
import millrace.sql.values.Holder;
import millrace.sql.values.JsonForm;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's rows from either end in the form in which they are compared. A value from either goes through the holder of
 * the copy's column and is then printed, so neither engine's spelling, padding or collation counts. Columns that are not
 * written are NULL.
 */
final class CommonForm implements CopyReader.Sink {
    private static final byte TEXT = 't';
    private static final byte BYTES = 'b';

    /** One column. {@code normalizes} is for a type that respells JSON. */
    private record Form(Written column, Holder holder, boolean verbatim, boolean normalizes) {}

    private final @Nullable Form[] forms;
    private final boolean nullsUnfit;
    private final boolean asItIs;
    private final Consumer<Row> rows;
    private final Bytes cells = new Bytes(256);
    private int next;

    CommonForm(Copy copy, CopyReader reader, Consumer<Row> rows) {
        this.rows = rows;
        this.forms = new Form[copy.destination().table().columns().size()];
        this.nullsUnfit = copy.destination().mapping().nullsUnfit();

        for (Written column : copy.columns()) {
            forms[column.index()] = new Form(
                    column,
                    copy.asHeld(column).holder(),
                    reader.isVerbatim(column),
                    Naming.ignoringCase(column.column().declaration()).startsWith("json"));
        }
        this.asItIs = !nullsUnfit && Stream.of(forms).allMatch(form -> form != null && form.verbatim());
    }

    /** Valid until the next call. */
    Row expected(Row source) {
        if (asItIs) {
            return source;
        }
        cells.clear();
        for (int index = 0, cell = source.start(); index < forms.length; index++, cell = source.next(cell)) {
            Form form = forms[index];
            int length = source.length(cell);
            if (form == null
                    || (length >= 0
                            && nullsUnfit
                            && !form.column().inKey()
                            && form.column().held(source, cell) == null)) {
                cells.writeInt(Row.NULL);
            } else if (length < 0 || form.verbatim()) {
                cells.writeCell(source, cell);
            } else {
                write(form, form.column().type().read(source.bytes(), cell + Row.HEADER, length));
            }
        }
        return cells.asRow();
    }

    /** A value that is not verbatim comes back as its text or its bytes. */
    @Nullable
    Object read(Row common, int column) {
        int cell = common.cell(column);
        int length = common.length(cell);
        Form form = forms[column];
        if (form == null || length < 0) {
            return null;
        }
        int at = cell + Row.HEADER;
        if (form.verbatim()) {
            return form.column().type().read(common.bytes(), at, length);
        }
        return common.bytes()[at] == BYTES
                ? Arrays.copyOfRange(common.bytes(), at + 1, at + length)
                : new String(common.bytes(), at + 1, length - 1, UTF_8);
    }

    @Override
    public void cell(Row row, int cell) {
        skipUnwritten();
        next++;
        cells.writeCell(row, cell);
    }

    @Override
    public void value(@Nullable Object value) {
        skipUnwritten();
        Form form = requireNonNull(forms[next++]);
        if (value == null) {
            cells.writeInt(Row.NULL);
        } else {
            write(form, value);
        }
    }

    @Override
    public void endRow() {
        skipUnwritten();
        whole(cells.asRow());
        cells.clear();
        next = 0;
    }

    @Override
    public void whole(Row row) {
        rows.accept(row);
    }

    private void skipUnwritten() {
        for (; next < forms.length && forms[next] == null; next++) {
            cells.writeInt(Row.NULL);
        }
    }

    /** What no holder takes, such as a zero date between two MySQL servers, stands for itself. */
    private void write(Form form, Object value) {
        Object held = requireNonNullElse(form.holder().hold(value), value);
        int begun = cells.beginCell();
        cells.writeByte(held instanceof byte[] ? BYTES : TEXT);
        if (held instanceof byte[] bytes) {
            cells.write(bytes);
        } else if (held instanceof BigDecimal number) {
            Texts.write(cells, number.stripTrailingZeros());
        } else if (held instanceof Double || held instanceof Float) {
            // Some engines store a negative zero as zero.
            Texts.write(cells, ((Number) held).doubleValue() + 0.0);
        } else {
            Texts.write(cells, form.normalizes() && held instanceof String text ? JsonForm.of(text) : held);
        }
        cells.endCell(begun);
    }
}
