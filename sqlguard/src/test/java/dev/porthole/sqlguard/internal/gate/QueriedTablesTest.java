package dev.porthole.sqlguard.internal.gate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.Engines;
import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.guard.Guard;
import dev.porthole.sqlguard.internal.guard.Guards;
import dev.porthole.sqlguard.internal.parse.NormalizedQuery;
import dev.porthole.sqlguard.internal.parse.QueryShape;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueriedTablesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SQLSERVER | SELECT TOP ((SELECT 1 FROM a)) * FROM db..b x (NOLOCK), [c]]d] WITH (INDEX(1)) | a db..b c]d
            SQLSERVER | SELECT * FROM a FOR SYSTEM_TIME ALL CROSS APPLY OPENJSON(j) WITH (v int '$') OPTION (MAXDOP 1) | a
            SQLSERVER | WITH XMLNAMESPACES ('u' AS n), c AS (SELECT * FROM a) SELECT * FROM c FOR XML PATH('x') | a
            SQLSERVER | SELECT * FROM a natural JOIN b limit ON 1 = 1 | a b
            POSTGRES  | SELECT rank() OVER (PARTITION BY (SELECT 1 FROM a) ROWS (SELECT 1 FROM b) PRECEDING) | a b
            POSTGRES  | SELECT array_agg(1 ORDER BY (TABLE a)), x[(TABLE b)], t AT TIME ZONE (TABLE c) | a b c
            POSTGRES  | SELECT substring('x' FROM (SELECT 1 FROM a)), extract(year FROM d) FROM ONLY S."B" | a s.B
            POSTGRES  | WITH a AS (SELECT * FROM a), c AS (TABLE d), d AS (TABLE c) TABLE d | a d
            POSTGRES  | WITH RECURSIVE a AS (TABLE b), b AS (TABLE c) TABLE a | c
            POSTGRES  | SELECT * FROM (WITH a AS (SELECT 1) TABLE a) x, a | a
            MYSQL     | SELECT SQL_NO_CACHE 1 MOD 2 FROM `a.b` USE INDEX (i) STRAIGHT_JOIN d.c PARTITION (p) | a.b d.c
            MYSQL     | SHOW FULL COLUMNS FROM a IN d | d.a
            SQLITE    | SELECT a IS b, a GLOB 'x', a == b FROM 'a' INDEXED BY i WHERE 1 NOT IN b | a b
            SQLITE    | WITH x AS (SELECT * FROM Y), y AS (SELECT * FROM a) SELECT * FROM x | a
            """)
    void findsEveryTableAtAnyDepth(Engine engine, String sql, String tables) {
        assertThat(tablesOf(engine, sql).orElseThrow()).containsExactlyInAnyOrder(tables.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SQLSERVER | SELECT * FROM a FOR PATH x, b
            SQLSERVER | SELECT * FROM CHANGETABLE(CHANGES a, 0) c
            SQLSERVER | SELECT * FROM {oj a LEFT JOIN b ON 1 = 1}
            POSTGRES  | SELECT * FROM a TABLESAMPLE system ((SELECT 1 FROM b))
            POSTGRES  | SELECT a FROM t . UNION SELECT b
            MYSQL     | WITH RECURSIVE x AS (SELECT * FROM y), y AS (SELECT 1) SELECT * FROM x
            MYSQL     | SHOW TABLES WHERE 1 IN (SELECT 1 FROM a)
            """)
    void provesNothingWhereATableCouldBeMissed(Engine engine, String sql) {
        assertThat(tablesOf(engine, sql)).isEmpty();
    }

    @Test
    void queriesThatDifferOnlyInLiteralsShareAParse() {
        String many = IntStream.range(0, 20_000).mapToObj(Integer::toString).collect(joining(", "));

        assertThat(shape("SELECT a FROM t WHERE b IN (" + many + ") AND c = 'x' LIMIT 5"))
                .isEqualTo(shape("SELECT a FROM t WHERE b IN (7) AND c = 'y' LIMIT 9"));
        assertThat(shape("SELECT a, b FROM t ORDER BY 1")).isNotEqualTo(shape("SELECT a, b FROM t ORDER BY 2"));
    }

    @ParameterizedTest
    @Timeout(30)
    @CsvSource(delimiter = '|', textBlock = """
            (                    | + 1)
            f(a,                 | )
            (SELECT              | FROM t)
            (a = 1 AND           | )
            (SELECT * FROM (SELECT | ) x)
            CASE WHEN            | THEN 1 END
            a IN (               | )
            (SELECT 1 UNION (SELECT | ))
            """)
    void survivesTheDeepestNestingThatTheGuardPasses(String opening, String closing) {
        String sql = "SELECT " + (opening + " ").repeat(99) + "a" + (" " + closing).repeat(99) + " FROM t";

        assertThat(tablesOf(Engine.POSTGRES, sql)).contains(List.of("t"));
    }

    @Test
    void givesUpOnAMegabyteOfNames() {
        assertThat(tablesOf(Engine.POSTGRES, "SELECT a" + " + a".repeat(250_000) + " FROM t"))
                .isEmpty();
    }

    private static Optional<List<String>> tablesOf(Engine engine, String sql) {
        return QueriedTables.of(
                Engines.parts(engine), Guard.check(Engines.parts(engine).dialect(), sql));
    }

    private static QueryShape shape(String sql) {
        CheckedSql checked = Guard.check(Engines.parts(Engine.POSTGRES).dialect(), sql);
        return NormalizedQuery.of(Guards.dialect(Engine.POSTGRES).grammar(), checked.tokens(), List.of())
                .shape();
    }
}
