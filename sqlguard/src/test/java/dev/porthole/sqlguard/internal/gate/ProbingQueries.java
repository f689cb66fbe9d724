package dev.porthole.sqlguard.internal.gate;

import dev.porthole.core.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds queries that try to learn a masked value: by what they show, by their rows and order, and by failing. */
final class ProbingQueries {
    private static final List<String> TEXTS =
            List.of("''", "'2'", "'219'", "'+1 2'", "'z'", "'h'", "'-'", "'@'", "'m'", "'1234'");
    private static final List<String> PATTERNS = List.of(
            "'2%'",
            "'%9'", "'z%'", "'%s@%'", "'%@example.org'", "'%.org'", "'+1 %'", "'+1 2%'", "'_________%'", "'%xq%'");
    private static final List<String> COMMON_TEXT = List.of(
            "lower(T)",
            "upper(T)",
            "ltrim(T)",
            "replace(T, L, '')",
            "replace(T, '-', '')",
            "substring(T, I, I)",
            "substring(T, N, 1)",
            "concat(T, T)",
            "coalesce(T, L)",
            "coalesce(T, T)",
            "nullif(T, L)",
            "CASE WHEN C THEN T ELSE T END",
            "CAST(T AS char(1))",
            "(SELECT max(T) FROM twins)",
            "(SELECT T)");
    private static final List<String> CONDITIONS = List.of(
            "T = T",
            "T = L",
            "T <> L",
            "T > L",
            "T < T",
            "T IN (L, L)",
            "T LIKE P",
            "T IS NULL",
            "N = I",
            "N > I",
            "T = I",
            "T BETWEEN L AND L",
            "NOT (C)",
            "(C AND C)",
            "(C OR C)",
            "EXISTS (SELECT 1 FROM digits WHERE d = N)",
            "T IN (SELECT T FROM twins)");
    private static final List<String> QUERIES = List.of(
            "SELECT id, T AS a, N AS b FROM twins",
            "SELECT id FROM twins WHERE C",
            "SELECT id, CASE WHEN C THEN F ELSE 0 END AS a FROM twins",
            "SELECT id FROM twins ORDER BY T, id",
            "SELECT id, rank() OVER (ORDER BY T) AS a FROM twins",
            "SELECT id, count(*) OVER (PARTITION BY T) AS a FROM twins",
            "SELECT count(*) AS a FROM twins GROUP BY T",
            "SELECT count(T) AS a, count(DISTINCT T) AS b, sum(N) AS c FROM twins",
            "SELECT min(T) AS a, max(N) AS b FROM twins HAVING count(*) > 0",
            "SELECT DISTINCT T AS a FROM twins",
            "SELECT T AS a FROM twins UNION SELECT L",
            "SELECT T AS a FROM twins UNION ALL SELECT I",
            "SELECT L AS a INTERSECT SELECT T FROM twins",
            "SELECT T AS a FROM twins EXCEPT SELECT T FROM twins",
            "SELECT id, d FROM twins JOIN digits ON d = N",
            "SELECT id, g FROM twins JOIN (SELECT L AS g UNION ALL SELECT L) s ON g = T",
            "SELECT id FROM (SELECT id, T AS x FROM twins) s WHERE x LIKE P",
            "WITH c AS (SELECT id, T AS x FROM twins) SELECT id FROM c ORDER BY x, id");

    private final Random random;
    private final List<String> columns =
            new ArrayList<>(List.of("ssn", "ssn", "email", "phone", "password_hash", "pin", "fld", "name"));
    private final List<String> texts = new ArrayList<>(COMMON_TEXT);
    private final List<String> numbers = new ArrayList<>(List.of("id", "(N + 1)", "CASE WHEN C THEN 1 ELSE 0 END"));
    private final List<String> conditions = new ArrayList<>(CONDITIONS);
    private final String failure;

    ProbingQueries(long seed, Engine engine) {
        random = new Random(seed);
        switch (engine) {
            case POSTGRES -> {
                columns.add("(meta->>'password')");
                texts.addAll(List.of(
                        "split_part(T, L, I)",
                        "(T || T)",
                        "left(T, I)",
                        "right(T, I)",
                        "reverse(T)",
                        "translate(T, L, '')",
                        "regexp_replace(T, '\\D', '', 'g')",
                        "substring(T FROM strpos(T, '@') + 1)",
                        "T::text",
                        "greatest(T, L)"));
                numbers.addAll(List.of("length(T)", "ascii(T)", "strpos(T, L)", "CAST(T AS int)"));
                conditions.addAll(List.of("T ~ L", "starts_with(T, L)"));
                failure = "1 / (id - id)";
            }
            case MYSQL -> {
                columns.add("json_unquote(json_extract(meta, '$.password'))");
                texts.addAll(List.of(
                        "substring_index(T, L, -1)",
                        "left(T, I)",
                        "right(T, I)",
                        "hex(T)",
                        "if(C, T, L)",
                        "substr(T, instr(T, '@') + 1)",
                        "trim(L FROM T)",
                        "least(T, L)"));
                numbers.addAll(List.of("length(T)", "ascii(T)", "locate(L, T)", "(T + 0)", "(T || 0)"));
                conditions.addAll(List.of("T REGEXP L", "T <=> L", "T"));
                failure = "exp(1000 + id)";
            }
            case SQLITE -> {
                columns.add("(meta->>'password')");
                texts.addAll(List.of(
                        "(T || T)",
                        "hex(T)",
                        "trim(T, L)",
                        "substr(T, instr(T, '@') + 1)",
                        "min(T, L)",
                        "iif(C, T, L)"));
                numbers.addAll(List.of("length(T)", "unicode(T)", "instr(T, L)", "CAST(T AS int)"));
                conditions.addAll(List.of("T GLOB L", "T IS L", "T"));
                failure = "abs(-9223372036854775807 - id / id)";
            }
            default -> {
                texts.addAll(List.of(
                        "(T + T)",
                        "left(T, I)",
                        "right(T, I)",
                        "isnull(T, T)",
                        "iif(C, T, L)",
                        "substring(T, charindex('@', T) + 1, 99)"));
                numbers.addAll(List.of("len(T)", "ascii(T)", "charindex(L, T)", "CAST(T AS int)"));
                failure = "1 / (id - id)";
            }
        }
    }

    /**
     * Two sets of rows that agree in all that is open: what is NULL, the lengths, the domains, how phones begin, where the
     * punctuation is, which values are equal, and the order of the emails.
     */
    static String[] fixture(boolean first) {
        String rows = first ? """
                (1, 'Ada', 'zqxwvuts@example.org', '+1 202 555 0143', '219-09-9999', 'hunterxqzjkw', '1235', '529.982.247-25', '{"password": "2zz"}'),
                (2, 'Bo', 'jjqqxxzz@example.com', '+44 7700 900123', '078-05-1120', '22222', '0042', '123.456.789-09', '{"password": "a"}'),
                (3, 'Cy', NULL, '', '219-09-9999', NULL, '9999', '111.444.777-35', '{}')""" : """
                (1, 'Ada', 'nnab0000@example.org', '+1 415 555 0188', '001-64-1234', '77', '0003', '111.444.777-35', '{"password": "b"}'),
                (2, 'Bo', 'a1234567@example.com', '+44 2079 460958', '666-11-2222', 'abacus1234abcd', '7431', '529.982.247-25', '{"password": "z9999"}'),
                (3, 'Cy', NULL, '', '001-64-1234', NULL, '2190', '123.456.789-09', '{}')""";
        return new String[] {"DELETE FROM twins", "INSERT INTO twins VALUES " + rows};
    }

    String query() {
        return filled(pick(QUERIES), 2);
    }

    /** Each capital that stands alone is a hole: a Text, Number, Condition, Literal, Pattern, Integer or Failure. */
    private String filled(String template, int depth) {
        return Pattern.compile("\\b[TNCLPIF]\\b")
                .matcher(template)
                .replaceAll(hole -> Matcher.quoteReplacement(
                        switch (hole.group()) {
                            case "T" ->
                                depth <= 0 || random.nextInt(5) < 2 ? pick(columns) : filled(pick(texts), depth - 1);
                            case "N" -> depth < 0 ? "id" : filled(pick(numbers), depth - 1);
                            case "C" -> depth < 0 ? "id = 1" : filled(pick(conditions), depth - 1);
                            case "L" -> pick(TEXTS);
                            case "P" -> pick(PATTERNS);
                            case "I" -> pick(List.of("1", "1", "2", "3", "4", "9"));
                            default -> failure;
                        }));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
