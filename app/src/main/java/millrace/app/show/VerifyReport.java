package millrace.app.show;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import millrace.api.data.TableName;
import millrace.api.target.Difference;
import millrace.engine.compare.Comparison;
import millrace.engine.report.Words;
import millrace.engine.verify.Finding;

/** What a comparison found, and which of the tables have been found right after a repair. */
public record VerifyReport(List<Finding> findings, Set<TableName> repaired) {
    /** For each table. */
    private static final int MOST_LINES = 1_000;

    public boolean isSound() {
        return findings.stream().allMatch(finding -> finding.isEqual() || repaired.contains(finding.table()));
    }

    public String text() {
        StringJoiner text = new StringJoiner("\n");
        findings.stream().filter(finding -> !finding.isEqual()).forEach(finding -> describe(finding, text));
        long equal = findings.stream().filter(Finding::isEqual).count();
        long rows = findings.stream()
                .map(Finding::result)
                .filter(Objects::nonNull)
                .mapToLong(Comparison.Result::rows)
                .sum();
        long inFlight = findings.stream().mapToLong(Finding::inFlight).sum();
        text.add("Compared " + Words.count(rows, "row") + ". " + Spelling.number(equal) + " of "
                + Words.count(findings.size(), "table")
                + (repaired.isEmpty() ? " equal." : " equal, and " + Spelling.number(repaired.size()) + " repaired.")
                + (inFlight == 0 ? "" : " Left out " + Words.count(inFlight, "row") + " with changes on their way."));
        if (findings.stream().anyMatch(finding -> finding.differs() && !repaired.contains(finding.table()))) {
            text.add("`millrace verify FILE --repair` mends rows that differ, unless the target refuses them.");
        }
        return text.toString();
    }

    private void describe(Finding finding, StringJoiner text) {
        Comparison.Result result = finding.result();
        if (result == null) {
            text.add(finding.table() + ": not compared, since " + finding.obstacle());
            return;
        }
        text.add(finding.table() + ": " + (result.complete() ? "" : "at least ")
                + Stream.of(Difference.Kind.values())
                        .map(kind -> Spelling.number(ofKind(result, kind).count()) + " " + Spelling.word(kind))
                        .collect(joining(", "))
                + (result.complete()
                        ? ""
                        : ", of " + Words.count(result.rows(), "row") + " at the source and "
                                + Spelling.number(result.heldRows()) + " at the target")
                + (repaired.contains(finding.table()) ? "; repaired" : "")
                + (finding.scripted()
                        ? " (its script's Writer events may be why, and are not given in a comparison)"
                        : ""));
        result.differences().stream()
                .limit(MOST_LINES)
                .forEach(difference ->
                        text.add(String.format("  %-9s %s", Spelling.word(difference.kind()), difference.name())));
        if (result.differences().size() > MOST_LINES) {
            text.add("  and more, which --json lists");
        }
    }

    public String json(String name) throws IOException {
        List<Map<String, Object>> tables = new ArrayList<>();
        for (Finding finding : findings) {
            Comparison.Result result = finding.result();
            Map<String, Object> table = new LinkedHashMap<>();
            table.put("name", finding.table().toString());
            table.put(
                    "state",
                    result == null
                            ? "not_compared"
                            : result.isEqual() ? "equal" : repaired.contains(finding.table()) ? "repaired" : "differs");
            if (result == null) {
                table.put("cause", finding.obstacle());
            } else {
                table.put("rows", result.rows());
                table.put("target_rows", result.heldRows());
                table.put("in_flight", finding.inFlight());
                table.put("complete", result.complete());
                Stream.of(Difference.Kind.values())
                        .forEach(kind -> table.put(
                                Spelling.word(kind), ofKind(result, kind).toList()));
            }
            tables.add(table);
        }
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("name", name);
        object.put("equal", isSound());
        object.put("tables", tables);
        return JSON.std.asString(object);
    }

    private static Stream<String> ofKind(Comparison.Result result, Difference.Kind kind) {
        return result.differences().stream()
                .filter(difference -> difference.kind() == kind)
                .map(Difference::name);
    }
}
