package dev.porthole.sqlguard.internal.relation;

import static java.util.Objects.requireNonNullElse;

import dev.porthole.core.env.Policy;
import dev.porthole.core.mask.Kind;
import dev.porthole.sqlguard.internal.contents.ColumnContents;
import dev.porthole.sqlguard.internal.contents.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a sample's values say, without the values.
 *
 * @param byKey for each value column of a key-value table, a finding for each of its keys
 */
public record SampleFindings(Map<String, Finding> byColumn, Map<String, Map<String, Finding>> byKey) {
    static final SampleFindings NONE = new SampleFindings(Map.of(), Map.of());

    /** In {@code pairs}, each value column has its key column. */
    static SampleFindings of(
            Policy policy,
            String table,
            List<String> columns,
            Map<String, String> pairs,
            List<List<@Nullable String>> rows) {
        Map<String, Finding> byColumn = new HashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            byColumn.put(
                    columns.get(index), ColumnContents.judge(policy, table, columns.get(index), cells(rows, index)));
        }
        Map<String, Map<String, Finding>> byKey = new HashMap<>();
        pairs.forEach((valueColumn, keyColumn) -> {
            int value = columns.indexOf(valueColumn);
            int key = columns.indexOf(keyColumn);
            Map<String, Finding> findings = new HashMap<>();
            if (key >= 0 && value >= 0) {
                rows.stream()
                        .collect(Collectors.groupingBy(row -> requireNonNullElse(row.get(key), "")))
                        .forEach((name, own) ->
                                findings.put(name, ColumnContents.judge(policy, table, name, cells(own, value))));
                byKey.put(valueColumn, findings);
            }
        });
        return new SampleFindings(byColumn, byKey);
    }

    private static List<String> cells(List<List<@Nullable String>> rows, int column) {
        List<String> cells = new ArrayList<>(rows.size());
        for (List<@Nullable String> row : rows) {
            String cell = row.get(column);
            if (cell != null) {
                cells.add(cell);
            }
        }
        return cells;
    }

    /** All that either says of the places in a column's text that hold values. */
    static Finding together(Finding finding, Finding later) {
        Map<List<String>, Kind> masked = new HashMap<>(later.maskedPaths());
        masked.putAll(finding.maskedPaths());
        Set<List<String>> text = new HashSet<>(finding.textPaths());
        text.addAll(later.textPaths());
        boolean explained = finding.kind() != null || holdsValues(finding);
        return new Finding(
                finding.kind(), masked, text, finding.doubt(), explained ? finding.reason() : later.reason());
    }

    public static boolean holdsValues(Finding finding) {
        return !finding.textPaths().isEmpty() || !finding.maskedPaths().isEmpty();
    }
}
