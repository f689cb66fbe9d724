package dev.porthole.sqlguard.internal.guard;

import static dev.porthole.sqlguard.internal.guard.Guards.dialect;
import static dev.porthole.sqlguard.internal.guard.Guards.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.sql.Cursor;
import dev.porthole.sqlguard.internal.sql.Grammar;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuardTest {
    @Test
    void aRefusalNamesTheWordItsPlaceAndWhatToDo() {
        PortholeException refusal = refusal(Engine.SQLSERVER, "SELECT '😀'\r\n  /* 😀 */ Delete FROM t");

        assertThat(refusal.code()).isEqualTo(ErrorCode.NOT_READ_ONLY);
        assertThat(refusal).hasMessage("Delete at line 2, column 11 changes the database.");
        assertThat(refusal.hint()).contains("execute");
    }

    @Test
    void aRefusalQuotesNoLiteral() {
        assertThat(refusal(Engine.POSTGRES, "SELECT 1; 'hunter2'")).hasMessageNotContaining("hunter2");
    }

    @Test
    void whatRunsIsTheUsersTextWithoutTheSeparatorsAroundIt() {
        String sql = "\uFEFF-- first\n;select  a /* kept */ from t;;\nGO\n-- last";

        assertThat(Guard.check(dialect(Engine.SQLSERVER), sql).text()).isEqualTo("select  a /* kept */ from t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 'a",
                "SELECT \"a",
                "SELECT 1 /* a",
                "SELECT (1",
                "SELECT 1)",
                "SELECT 1 \0",
                "SELECT '\uD800'"
            })
    void textThatCouldRunIntoWhatFollowsItIsInvalid(String sql) {
        for (Engine engine : Engine.values()) {
            assertThat(refusal(engine, sql).code()).isEqualTo(ErrorCode.INVALID_REQUEST);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theLimitsAreOneMegabyteAndADepthOf200(Engine engine) {
        assertThat(refusal(engine, nested("(", ")", 200))).isNull();
        assertThat(refusal(engine, nested("(", ")", 201))).hasMessageContaining("deeper than 200");
        assertThat(refusal(engine, nested(" CASE WHEN a THEN ", " END", 201))).hasMessageContaining("deeper than 200");
        assertThat(refusal(engine, "SELECT '" + "x".repeat(Guard.MAX_BYTES - 9) + "'"))
                .isNull();
        assertThat(refusal(engine, "SELECT '" + "é".repeat(Guard.MAX_BYTES / 2) + "'"))
                .hasMessageContaining("1 MB");
    }

    /** Work is counted in the questions that the dialect is asked. The timeout catches a quadratic search besides. */
    @ParameterizedTest
    @EnumSource
    @Timeout(120)
    void workGrowsInStepWithTheText(Engine engine) {
        List<String> shapes = List.of(
                "+",
                "+-",
                "$a",
                "$",
                "$a$",
                "/*",
                "*/",
                "a.",
                ".",
                "1e",
                "1_",
                "0x",
                "'a'\n",
                "E'\\",
                "@",
                "@a.",
                "\nGO",
                "x'",
                "--\r",
                "/*+",
                "((SELECT 1))",
                "(WITH a AS (SELECT 1) SELECT 1)",
                "{ ",
                "a\u0301\u0323",
                "f(),");
        for (String shape : shapes) {
            long small = work(engine, shape, 2_000);
            assertThat(work(engine, shape, 64_000)).as(shape).isLessThanOrEqualTo(34 * small);
        }
    }

    private static long work(Engine engine, String shape, int length) {
        CountingDialect counting = new CountingDialect(dialect(engine));
        try {
            Guard.check(counting, "SELECT " + shape.repeat(length / shape.length()));
            return counting.questions;
        } catch (PortholeException refused) {
            return counting.questions;
        }
    }

    private static String nested(String open, String close, int depth) {
        return "SELECT " + open.repeat(depth) + "1" + close.repeat(depth);
    }

    private static final class CountingDialect implements GuardedDialect {
        private final GuardedDialect real;
        private long questions;

        CountingDialect(GuardedDialect real) {
            this.real = real;
        }

        @Override
        public Grammar grammar() {
            return real.grammar();
        }

        @Override
        public boolean scan(Cursor cursor) {
            questions++;
            return real.scan(cursor);
        }

        @Override
        public boolean isWordPart(char character) {
            questions++;
            return real.isWordPart(character);
        }

        @Override
        public boolean separatesBatches(String text, Token token) {
            questions++;
            return real.separatesBatches(text, token);
        }

        @Override
        public void check(Candidate statement) {
            real.check(statement);
        }
    }
}
