package dev.porthole.core.internal.query;

import static dev.porthole.core.Engine.MYSQL;
import static dev.porthole.core.Engine.POSTGRES;
import static dev.porthole.core.Engine.SQLITE;
import static dev.porthole.core.Engine.SQLSERVER;

import dev.porthole.core.Engine;
import dev.porthole.core.PortholeException;
import dev.porthole.core.internal.catalog.NameWords;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The habits of one dialect that fail in another, and what to write there. */
final class DialectHints {
    /** A habit, with the right form on each engine that does not have it. */
    private record Habit(Pattern pattern, Map<Engine, String> forms) {
        Habit(String pattern, Map<Engine, String> forms) {
            this(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE), forms);
        }
    }

    /** One thing that each dialect has its own function for: the names it goes by, and each engine's form. */
    private record Synonyms(Set<String> names, String sqlServer, String postgres, String mysql, String sqlite) {
        Synonyms(String names, String sqlServer, String postgres, String mysql, String sqlite) {
            this(Set.of(names.split(" ", -1)), sqlServer, postgres, mysql, sqlite);
        }

        String on(Engine engine) {
            return switch (engine) {
                case SQLSERVER -> sqlServer;
                case POSTGRES -> postgres;
                case MYSQL -> mysql;
                case SQLITE -> sqlite;
            };
        }
    }

    private static final String LIMIT = "SELECT … LIMIT n, not TOP n";
    private static final String CAST = "CAST(x AS type), not x::type";
    private static final String LIKE = "LOWER(a) LIKE LOWER(b), not ILIKE";
    private static final String NULLS = "ORDER BY CASE WHEN x IS NULL THEN 1 ELSE 0 END, x, not NULLS FIRST or LAST";
    private static final String DISTINCT_ON = "ROW_NUMBER() OVER (PARTITION BY …) = 1 in a subquery, not DISTINCT ON";
    private static final String NO_HINTS = "no table hints: leave out WITH (NOLOCK)";
    private static final String FILTER = "SUM(CASE WHEN … THEN 1 ELSE 0 END), not FILTER (WHERE …)";

    private static final List<Habit> SYNTAX = List.of(
            new Habit(
                    "\\bLIMIT\\s+[\\d?]",
                    Map.of(
                            SQLSERVER,
                            "SELECT TOP (n) …, or ORDER BY … OFFSET m ROWS FETCH NEXT n ROWS ONLY, not LIMIT")),
            new Habit("\\b(SELECT|DISTINCT)\\s+TOP\\s*[\\d?(]", Map.of(POSTGRES, LIMIT, MYSQL, LIMIT, SQLITE, LIMIT)),
            new Habit("\\bLIMIT\\s+[\\d?]+\\s*,", Map.of(POSTGRES, "LIMIT n OFFSET m, not LIMIT m, n")),
            new Habit(
                    "\\bFETCH\\s+(FIRST|NEXT)\\b",
                    Map.of(MYSQL, "LIMIT n OFFSET m, not FETCH", SQLITE, "LIMIT n OFFSET m, not FETCH")),
            new Habit("`", Map.of(SQLSERVER, "[name], not `name`", POSTGRES, "\"name\", not `name`")),
            new Habit(
                    "(\\b(SELECT|FROM|JOIN|WHERE|BY)\\s+|\\.)\\[\\s*\\p{L}",
                    Map.of(POSTGRES, "\"name\", not [name]", MYSQL, "`name`, not [name]")),
            new Habit("\\(\\s*NOLOCK\\s*\\)", Map.of(POSTGRES, NO_HINTS, MYSQL, NO_HINTS, SQLITE, NO_HINTS)),
            new Habit("(?<!geography|geometry|hierarchyid)::", Map.of(SQLSERVER, CAST, MYSQL, CAST, SQLITE, CAST)),
            new Habit("\\bILIKE\\b", Map.of(SQLSERVER, LIKE, MYSQL, LIKE, SQLITE, LIKE)),
            new Habit("\\bDISTINCT\\s+ON\\b", Map.of(SQLSERVER, DISTINCT_ON, MYSQL, DISTINCT_ON, SQLITE, DISTINCT_ON)),
            new Habit("\\bNULLS\\s+(FIRST|LAST)\\b", Map.of(SQLSERVER, NULLS, MYSQL, NULLS)),
            new Habit("\\)\\s*FILTER\\s*\\(", Map.of(SQLSERVER, FILTER, MYSQL, FILTER)),
            new Habit(
                    "\\bFULL\\s+(OUTER\\s+)?JOIN\\b", Map.of(MYSQL, "a LEFT JOIN, UNION a RIGHT JOIN, not FULL JOIN")),
            new Habit("\\b(CROSS|OUTER)\\s+APPLY\\b", Map.of(POSTGRES, "JOIN LATERAL (…) ON true, not APPLY")),
            new Habit("\\bWITH\\s+RECURSIVE\\b", Map.of(SQLSERVER, "WITH alone, not WITH RECURSIVE")),
            new Habit(
                    "\\bINTERVAL\\s*[\\d?]",
                    Map.of(
                            SQLSERVER,
                            "DATEADD(day, n, x), not INTERVAL",
                            SQLITE,
                            "datetime(x, '+1 day'), not INTERVAL")),
            new Habit(
                    "\\bEXTRACT\\s*\\(",
                    Map.of(SQLSERVER, "DATEPART(year, x), not EXTRACT", SQLITE, "strftime('%Y', x), not EXTRACT")),
            new Habit(
                    "\\bDATEADD\\s*\\(",
                    Map.of(
                            POSTGRES, "x + interval '1 day', not DATEADD",
                            MYSQL, "x + INTERVAL 1 DAY, not DATEADD",
                            SQLITE, "datetime(x, '+1 day'), not DATEADD")),
            new Habit(
                    "\\bDATEDIFF\\s*\\(\\s*(year|month|week|day|hour|minute|second)\\s*,",
                    Map.of(
                            POSTGRES, "later - earlier, not DATEDIFF",
                            MYSQL, "TIMESTAMPDIFF(DAY, earlier, later), not DATEDIFF with a unit",
                            SQLITE, "julianday(later) - julianday(earlier), not DATEDIFF")),
            new Habit("\\bUSING\\s*\\(", Map.of(SQLSERVER, "JOIN … ON a.x = b.x, not USING")),
            new Habit("(=|\\bIS)\\s*(TRUE|FALSE)\\b", Map.of(SQLSERVER, "= 1 and = 0, not TRUE and FALSE")),
            new Habit("\\|\\|", Map.of(SQLSERVER, "CONCAT(a, b) or a + b, not ||")));

    private static final List<Synonyms> FUNCTIONS = List.of(
            new Synonyms("getdate getutcdate sysdatetime now", "SYSDATETIME()", "now()", "NOW()", "datetime('now')"),
            new Synonyms("curdate", "CAST(SYSDATETIME() AS date)", "current_date", "CURDATE()", "date('now')"),
            new Synonyms("isnull ifnull nvl", "COALESCE(a, b)", "COALESCE(a, b)", "COALESCE(a, b)", "COALESCE(a, b)"),
            new Synonyms("len length char_length", "LEN(x)", "length(x)", "CHAR_LENGTH(x)", "length(x)"),
            new Synonyms(
                    "substr",
                    "SUBSTRING(x, start, n)",
                    "substr(x, start, n)",
                    "SUBSTR(x, start, n)",
                    "substr(x, start, n)"),
            new Synonyms(
                    "charindex instr strpos locate",
                    "CHARINDEX(part, x)",
                    "strpos(x, part)",
                    "INSTR(x, part)",
                    "instr(x, part)"),
            new Synonyms(
                    "group_concat string_agg listagg",
                    "STRING_AGG(x, ',')",
                    "string_agg(x::text, ',')",
                    "GROUP_CONCAT(x SEPARATOR ',')",
                    "group_concat(x, ',')"),
            new Synonyms(
                    "year month day datepart date_part",
                    "DATEPART(year, x)",
                    "extract(year FROM x)",
                    "EXTRACT(YEAR FROM x)",
                    "strftime('%Y', x)"),
            new Synonyms(
                    "date_format to_char strftime",
                    "FORMAT(x, 'yyyy-MM')",
                    "to_char(x, 'YYYY-MM')",
                    "DATE_FORMAT(x, '%Y-%m')",
                    "strftime('%Y-%m', x)"),
            new Synonyms(
                    "date_trunc datetrunc",
                    "DATEFROMPARTS(YEAR(x), MONTH(x), 1)",
                    "date_trunc('month', x)",
                    "DATE_FORMAT(x, '%Y-%m-01')",
                    "date(x, 'start of month')"),
            new Synonyms(
                    "iif", "IIF(test, a, b)", "CASE WHEN test THEN a ELSE b END", "IF(test, a, b)", "iif(test, a, b)"),
            new Synonyms("newid rand random", "NEWID()", "random()", "RAND()", "random()"));

    private static final Pattern CALL = Pattern.compile("\\b(\\w++)\\s*+\\(");

    private DialectHints() {}

    /**
     * What to write instead, if the query has a habit that this engine rejects.
     *
     * @param sql without its literals and comments, in which words are just words
     */
    static Optional<String> correction(Engine engine, String sql, PortholeException failure) {
        Stream<String> syntax = SYNTAX.stream()
                .filter(habit -> habit.forms().containsKey(engine)
                        && habit.pattern().matcher(sql).find())
                .map(habit -> habit.forms().get(engine));
        // A function is blamed only when the engine complains of it, since users define their own.
        Stream<String> functions = CALL.matcher(sql)
                .results()
                .map(call -> call.group(1).toLowerCase(Locale.ROOT))
                .distinct()
                .flatMap(name -> FUNCTIONS.stream()
                        .filter(synonyms -> synonyms.names().contains(name) && isBlamed(name, failure.getMessage()))
                        .map(synonyms -> synonyms.on(engine))
                        .filter(form -> !form.toLowerCase(Locale.ROOT).startsWith(name + "("))
                        .map(form -> form + ", not " + name + "()"));
        List<String> forms = Stream.concat(syntax, functions).limit(3).toList();
        return forms.isEmpty()
                ? Optional.empty()
                : Optional.of(engine.title() + " uses " + String.join("; and ", forms) + ".");
    }

    private static boolean isBlamed(String function, String message) {
        return NameWords.mentions(message, function) && NameWords.mentions(message, "function");
    }
}
