package dev.porthole.cli;

import static java.util.Objects.requireNonNull;

import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Document;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rearranges a script's report for a person: one line for each statement, and after them the rows that any returned. */
final class ScriptLayout {
    private static final List<String> SUMMARY = List.of("line", "command", "rowCount", "durationMs");

    private ScriptLayout() {}

    static Answer forPerson(Answer report) {
        List<List<?>> summaries = new ArrayList<>();
        List<Answer> results = new ArrayList<>();
        for (Object statement : (List<?>) requireNonNull(report.fields().get("statements"))) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>(((Answer) statement).fields());
            summaries.add(SUMMARY.stream().map(fields::get).toList());
            if (fields.containsKey("columns")) {
                fields.remove("durationMs");
                results.add(new Document(fields));
            }
        }
        return Document.builder()
                .putAll(report)
                .put("statements", Document.table(SUMMARY, summaries).build())
                .putIfAny("results", results)
                .build();
    }
}
