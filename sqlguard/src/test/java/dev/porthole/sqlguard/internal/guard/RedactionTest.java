package dev.porthole.sqlguard.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
    @ParameterizedTest
    @EnumSource
    void literalsAndCommentsGoAndTheShapeStays(Engine engine) {
        assertThat(redacted(
                        engine, "SELECT a1,  t.b -- secret\nFROM t /* secret */ WHERE c IN ('secret', 4.5e3, 0x1F)"))
                .isEqualTo("SELECT a1, t.b FROM t WHERE c IN (?, ?, ?)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 'secret",
                "SELECT 'it's secret'",
                "SELECT 'O'Brien secret O'Neil'",
                "SELECT 'a, ' secret '",
                "SELECT 1 /* secret",
                "SELECT * FROM t WHERE a = \"secret\"",
                "SELECT * FROM t WHERE a = ‘a secret’",
                "SELECT * FROM t WHERE a=‘secret’",
                "SELECT 'a\\' secret'",
                "SELECT 'a\\' secret \\'b'"
            })
    void brokenTextLeaksNoLiteral(String sql) {
        for (Engine engine : Engine.values()) {
            assertThat(redacted(engine, sql))
                    .as(engine.id())
                    .startsWith("SELECT")
                    .doesNotContain("secret");
        }
    }

    @Test
    void eachEnginesOwnLiteralsGo() {
        assertThat(redacted(Engine.POSTGRES, "SELECT $a$secret$a$, E'\\'secret', \"Name\""))
                .isEqualTo("SELECT ?, ?, \"Name\"");
        assertThat(redacted(Engine.SQLSERVER, "SELECT N'secret', $12.50")).isEqualTo("SELECT ?, ?");
        assertThat(redacted(Engine.SQLITE, "SELECT 1 FROM \"t\" WHERE a IN (\"secret\")"))
                .isEqualTo("SELECT ? FROM \"t\" WHERE a IN (?)");
    }

    @Test
    void theRowsOfACopyGo() {
        String copy = "COPY t (a, b) FROM stdin;\r\nAda\tada@example.com\r\nO'Neil\t\\N\r\n";

        assertThat(redacted(Engine.POSTGRES, copy + "\\.\r\nDELETE FROM u"))
                .isEqualTo("COPY t (a, b) FROM stdin; ? DELETE FROM u");
        assertThat(redacted(Engine.POSTGRES, copy)).isEqualTo("COPY t (a, b) FROM stdin; ?");
    }

    @Test
    void theLengthIsBounded() {
        assertThat(redacted(Engine.MYSQL, "SELECT " + "a, ".repeat(700_000)))
                .hasSize(2001)
                .endsWith("…");
    }

    private static String redacted(Engine engine, String sql) {
        return Redaction.of(Guards.dialect(engine), sql);
    }
}
