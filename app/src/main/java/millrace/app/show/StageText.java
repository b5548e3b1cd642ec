package millrace.app.show;

import java.util.StringJoiner;
import java.util.stream.Stream;
import millrace.api.connector.Stage;
import millrace.engine.report.Words;
import org.jspecify.annotations.Nullable;

/** A stage for people to read. */
public final class StageText {
    private StageText() {}

    public static String of(Stage.Report stage) {
        int width = Stream.concat(
                        stage.tables().stream().map(size -> size.table().toString()),
                        stage.subscribers().stream().map(Stage.Subscriber::name))
                .mapToInt(String::length)
                .reduce("Subscriber".length(), Math::max);
        String format = "%-" + width + "s %13s  %13s";
        StringJoiner text = new StringJoiner("\n");
        text.add("The stage holds " + Words.count(stage.transactions(), "transaction") + ".")
                .add("");
        text.add(String.format(format, "Source", "CD rows", "CCD rows"));
        stage.tables()
                .forEach(size ->
                        text.add(String.format(format, size.table(), rows(size.cdRows()), rows(size.ccdRows()))));
        text.add("")
                .add(
                        stage.subscribers().isEmpty()
                                ? "It has no subscriber."
                                : String.format(format, "Subscriber", "Lag", "Id"));
        stage.subscribers()
                .forEach(subscriber -> text.add(
                        String.format(format, subscriber.name(), Spelling.lag(subscriber.lag()), subscriber.id())));
        return text.toString();
    }

    private static String rows(@Nullable Long count) {
        return count == null ? "-" : Spelling.number(count);
    }

    public static String overtaken(String subscriber) {
        return "The subscriber " + subscriber + " lacked changes older than `retention`, and will refresh.";
    }
}
