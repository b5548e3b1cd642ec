package millrace.engine.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import millrace.api.connector.Problem;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;

/** The stored shape of a mapping that is not a first, plain copy: its kind, and then its base's shape. */
public final class KindShape {
    private static final String DERIVED = "derived ";

    private KindShape() {}

    public static String of(TableKind kind, String ofBase) {
        return DERIVED + URLEncoder.encode(kind.toString(), UTF_8) + " " + ofBase;
    }

    /** The kind in any stored shape, as it prints. */
    public static String kindIn(String shape) {
        return shape.startsWith(DERIVED)
                ? URLDecoder.decode(shape.split(" ", 3)[1], UTF_8)
                : TableKind.Plain.COPY.toString();
    }

    public static String baseShapeIn(String shape) {
        return shape.startsWith(DERIVED) ? shape.split(" ", 3)[2] : shape;
    }

    /** The stop for a loaded mapping that the file now asks something else of. */
    public static Problem changed(TableName mapping, String was, String now) {
        return new Problem(
                mapping,
                "it is kept as `" + was + "`, and would now be kept as `" + now + "`",
                "put that back: a list keeps its first mapping, and takes new ones at its end. Nothing is lost."
                        + " Or end all of the table's mappings, by one run as before and one with `skip: true`, and rename or drop their tables at the target");
    }
}
