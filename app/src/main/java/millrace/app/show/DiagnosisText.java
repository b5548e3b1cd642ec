package millrace.app.show;

import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import millrace.api.data.Census;
import millrace.api.target.Tally;
import millrace.engine.diagnose.Diagnosis;
import millrace.engine.diagnose.Evidence;
import millrace.engine.diagnose.Keys;
import millrace.engine.diagnose.Verdict;
import millrace.engine.report.Words;
import org.jspecify.annotations.Nullable;

/** A diagnosis for people to read. */
public final class DiagnosisText {
    private static final int MOST_WRITERS = 5;

    private DiagnosisText() {}

    public static String of(Diagnosis diagnosis) {
        StringJoiner text = new StringJoiner("\n\n");
        int rank = 1;
        for (Diagnosis.Finding finding : diagnosis.findings()) {
            text.add(rank++ + ". " + finding(finding.evidence(), finding.verdict()));
        }
        if (diagnosis.findings().isEmpty()) {
            text.add("No table has needed compensation, and the source keeps every key that is in use unique.");
        } else if (diagnosis.others() > 0) {
            text.add(Words.count(diagnosis.others(), "other table") + " needed no compensation.");
        }
        diagnosis.problems().forEach(problem -> text.add("This would stop a run: " + problem));
        return text.toString();
    }

    private static String finding(Evidence evidence, Verdict verdict) {
        Keys keys = evidence.keys();
        StringJoiner text = new StringJoiner("\n   ");
        text.add(evidence.table() + ": " + headline(verdict.cause()));
        text.add(line(
                "Lasting", seen(evidence.counts().lasting(), evidence.history().lastingSeen())));
        text.add(line(
                "Catch-up", seen(evidence.counts().catchUp(), evidence.history().catchUpSeen())));
        text.add(line("Source's key", key(keys.source())));
        text.add(line("Target's key", key(keys.target())));
        text.add(line("Configured key", key(keys.configured())));
        text.add(line("Key in use", key(keys.inUse())));
        text.add(line("At the source", census(evidence.atSource(), keys)));
        text.add(line("At the target", census(evidence.atTarget(), keys)));
        evidence.otherWriters().stream()
                .limit(MOST_WRITERS)
                .forEach(writer -> text.add(line("Also written by", writer)));
        keys.differences().forEach(text::add);
        return text.add(verdict.reason())
                .add("Remedy: " + verdict.remedy() + ".")
                .toString();
    }

    static String headline(Verdict.Cause cause) {
        return switch (cause) {
            case WRONG_KEY -> "a wrong key";
            case FAULTY_LOAD -> "a faulty load";
            case OUTSIDE_WRITER -> "an outside writer";
            case KEPT_ROWS -> "kept rows";
            case CATCHING_UP -> "catching up";
            case NONE -> "no fault at present";
        };
    }

    private static String seen(Tally tally, @Nullable Instant last) {
        return Words.compensations(tally) + (last == null ? "" : "; last seen " + Spelling.time(last));
    }

    private static String key(List<String> columns) {
        return columns.isEmpty() ? "none" : "(" + String.join(", ", columns) + ")";
    }

    private static String census(@Nullable Census census, Keys keys) {
        if (census == null) {
            return "not counted, since the server refused or took too long";
        }
        String rows = Words.count(census.rows(), "row");
        if (keys.inUse().isEmpty()) {
            return rows;
        }
        return census.repeatedKeys() == 0
                ? rows + "; the key is unique"
                : rows + "; the key is not unique, with " + Words.count(census.repeatedKeys(), "repeated value")
                        + " such as (" + census.example() + ")";
    }

    private static String line(String label, String value) {
        return String.format("%-16s %s", label, value);
    }
}
