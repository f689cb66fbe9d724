package dev.porthole.sqlguard.internal.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.Engines;
import dev.porthole.sqlguard.internal.engine.EngineParts;
import dev.porthole.sqlguard.internal.guard.Guard;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The text that holds a server to six rows. An empty expectation means that the result has to be abandoned instead. */
class RowCapTest {
    private static String capped(Engine engine, String sql) {
        EngineParts parts = Engines.parts(engine);
        return parts.reading()
                .capped(Guard.check(parts.dialect(), sql), 6)
                .map(text -> text.replaceAll("\\s+", " "))
                .orElse(null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT a FROM t; -- all                                        | SELECT TOP (6) a FROM t
            select distinct/* x */a from t                                 | select distinct TOP (6) /* x */a from t
            ;WITH c AS (SELECT a FROM t) SELECT * FROM c                   | WITH c AS (SELECT a FROM t) SELECT TOP (6) * FROM c
            SELECT TOP 1000 * FROM t                                       | SELECT TOP 6 * FROM t
            SELECT TOP (3) * FROM t                                        | SELECT TOP (3) * FROM t
            SELECT * FROM t FOR SYSTEM_TIME ALL                            | SELECT TOP (6) * FROM t FOR SYSTEM_TIME ALL
            SELECT a FROM t ORDER BY a OFFSET 2 ROWS FETCH NEXT 9 ROWS ONLY | SELECT a FROM t ORDER BY a OFFSET 2 ROWS FETCH NEXT 6 ROWS ONLY
            SELECT a FROM t ORDER BY a OFFSET 2 ROWS                       |
            SELECT TOP 50 PERCENT * FROM t                                 |
            SELECT TOP (50) WITH TIES * FROM t ORDER BY a                  |
            SELECT TOP (50 - 45) * FROM t                                  |
            SELECT a FROM t EXCEPT SELECT a FROM u                         |
            SELECT a FROM t FOR JSON PATH                                  |
            SELECT a FROM t FOR XML AUTO                                   |
            """)
    void sqlServerGetsTopWhereThatOnlyCutsTheEndOff(String sql, String expected) {
        assertThat(capped(Engine.SQLSERVER, sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT a FROM t -- all                              | SELECT a FROM t LIMIT 6
            SELECT t.limit FROM (SELECT 1 AS `limit` LIMIT 9) t | SELECT t.limit FROM (SELECT 1 AS `limit` LIMIT 9) t LIMIT 6
            SELECT a FROM t LIMIT 700                           | SELECT a FROM t LIMIT 6
            SELECT a FROM t LIMIT 700, 800                      | SELECT a FROM t LIMIT 700, 6
            SELECT a FROM t LIMIT 2 OFFSET 800                  | SELECT a FROM t LIMIT 2 OFFSET 800
            SELECT 1 UNION SELECT 2 ORDER BY 1                  | SELECT 1 UNION SELECT 2 ORDER BY 1 LIMIT 6
            SELECT 1 UNION ALL SELECT 2                         |
            (SELECT a FROM t LIMIT 2)                           |
            SHOW TABLES                                         |
            """)
    void mySqlGetsALimitWhereThatOnlyCutsTheEndOff(String sql, String expected) {
        assertThat(capped(Engine.MYSQL, sql)).isEqualTo(expected);
    }
}
