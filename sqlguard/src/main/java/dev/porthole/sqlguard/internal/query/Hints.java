package dev.porthole.sqlguard.internal.query;

import dev.porthole.core.spi.catalog.Kind;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What to tell someone who wrote another engine's SQL, or whose login lacks a grant. */
public interface Hints {
    /** Syntax that some engine has and another rejects, and what most of those that reject it write instead. */
    enum Idiom {
        LIMIT("\\bLIMIT\\s+[\\d?]", "SELECT TOP (n) …, or ORDER BY … OFFSET m ROWS FETCH NEXT n ROWS ONLY, not LIMIT"),
        TOP("\\b(SELECT|DISTINCT)\\s+TOP\\s*[\\d?(]", "SELECT … LIMIT n, not TOP n"),
        LIMIT_WITH_COMMA("\\bLIMIT\\s+[\\d?]+\\s*,", "LIMIT n OFFSET m, not LIMIT m, n"),
        FETCH("\\bFETCH\\s+(FIRST|NEXT)\\b", "LIMIT n OFFSET m, not FETCH"),
        BACKTICKS("`", "\"name\", not `name`"),
        BRACKETS("(\\b(SELECT|FROM|JOIN|WHERE|BY)\\s+|\\.)\\[\\s*\\p{L}", "\"name\", not [name]"),
        NOLOCK("\\(\\s*NOLOCK\\s*\\)", "no table hints: leave out WITH (NOLOCK)"),
        DOUBLE_COLON("(?<!geography|geometry|hierarchyid)::", "CAST(x AS type), not x::type"),
        ILIKE("\\bILIKE\\b", "LOWER(a) LIKE LOWER(b), not ILIKE"),
        DISTINCT_ON("\\bDISTINCT\\s+ON\\b", "ROW_NUMBER() OVER (PARTITION BY …) = 1 in a subquery, not DISTINCT ON"),
        NULLS(
                "\\bNULLS\\s+(FIRST|LAST)\\b",
                "ORDER BY CASE WHEN x IS NULL THEN 1 ELSE 0 END, x, not NULLS FIRST or LAST"),
        FILTER("\\)\\s*FILTER\\s*\\(", "SUM(CASE WHEN … THEN 1 ELSE 0 END), not FILTER (WHERE …)"),
        FULL_JOIN("\\bFULL\\s+(OUTER\\s+)?JOIN\\b", "a LEFT JOIN, UNION a RIGHT JOIN, not FULL JOIN"),
        APPLY("\\b(CROSS|OUTER)\\s+APPLY\\b", "JOIN LATERAL (…) ON true, not APPLY"),
        RECURSIVE("\\bWITH\\s+RECURSIVE\\b", "WITH alone, not WITH RECURSIVE"),
        INTERVAL("\\bINTERVAL\\s*[\\d?]", "DATEADD(day, n, x), not INTERVAL"),
        EXTRACT("\\bEXTRACT\\s*\\(", "DATEPART(year, x), not EXTRACT"),
        DATEADD("\\bDATEADD\\s*\\(", "x + interval '1 day', not DATEADD"),
        DATEDIFF(
                "\\bDATEDIFF\\s*\\(\\s*(year|month|week|day|hour|minute|second)\\s*,", "later - earlier, not DATEDIFF"),
        USING("\\bUSING\\s*\\(", "JOIN … ON a.x = b.x, not USING"),
        BOOLEANS("(=|\\bIS)\\s*(TRUE|FALSE)\\b", "= 1 and = 0, not TRUE and FALSE"),
        PIPES("\\|\\|", "CONCAT(a, b) or a + b, not ||");

        final Pattern pattern;
        private final String usualCorrection;

        Idiom(String pattern, String usualCorrection) {
            this.pattern = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
            this.usualCorrection = usualCorrection;
        }

        public String usualCorrection() {
            return usualCorrection;
        }
    }

    /** A job for which each engine has a function of its own, and the names that those go by. */
    enum Job {
        NOW("getdate|getutcdate|sysdatetime|now"),
        TODAY("curdate"),
        REPLACE_NULL("isnull|ifnull|nvl"),
        LENGTH("len|length|char_length"),
        SUBSTRING("substr"),
        POSITION("charindex|instr|strpos|locate"),
        JOIN_TEXTS("group_concat|string_agg|listagg"),
        DATE_PART("year|month|day|datepart|date_part"),
        FORMAT_DATE("date_format|to_char|strftime"),
        TRUNCATE_DATE("date_trunc|datetrunc"),
        CHOOSE("iif"),
        RANDOM("newid|rand|random");

        final Pattern names;

        Job(String names) {
            this.names = Pattern.compile(names);
        }
    }

    /** What to write instead of an idiom; null if this engine takes it. */
    @Nullable
    String correction(Idiom idiom);

    /** A call of this engine's function for a job. */
    String call(Job job);

    /** Why the login cannot read a definition, and the grant that would let it. */
    default String whyUnreadable(Kind kind) {
        return "A definition cannot be read.";
    }

    /** What a login needs in order to tell which tables views read; empty if any login can. */
    default Optional<String> grantToTraceViews() {
        return Optional.empty();
    }
}
