package millrace.app.show;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.api.target.Refusal;
import millrace.engine.diagnose.Diagnosis;
import millrace.engine.diagnose.Verdict;
import org.jspecify.annotations.Nullable;

/** A diagnosis or the quarantine as one JSON object. */
public final class UpkeepJson {
    private UpkeepJson() {}

    public static String of(String name, Diagnosis diagnosis) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("name", name);
        object.put(
                "tables", diagnosis.findings().stream().map(UpkeepJson::finding).toList());
        object.put(
                "problems", diagnosis.problems().stream().map(String::valueOf).toList());
        return StatusJson.print(object);
    }

    /** The refusals are the oldest of so many in all. */
    public static String of(String name, List<Refusal> refusals, long all) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("name", name);
        object.put("count", all);
        object.put("changes", refusals.stream().map(UpkeepJson::refusal).toList());
        return StatusJson.print(object);
    }

    private static Map<String, Object> finding(Diagnosis.Finding finding) {
        Verdict verdict = finding.verdict();
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("name", finding.evidence().table().toString());
        object.put("cause", Spelling.word(verdict.cause()));
        object.put("headline", DiagnosisText.headline(verdict.cause()));
        object.put("reason", verdict.reason());
        object.put("remedy", verdict.remedy());
        object.put("other_writers", finding.evidence().otherWriters());
        return object;
    }

    private static Map<String, Object> refusal(Refusal refusal) {
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("table", refusal.table().toString());
        object.put("change", refusal.change());
        object.put("cause", refusal.cause());
        object.put("time", refusal.time().toString());
        return object;
    }
}
