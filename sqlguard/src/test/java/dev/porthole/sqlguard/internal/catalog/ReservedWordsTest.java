package dev.porthole.sqlguard.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.TextChecker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReservedWordsTest {
    private static final String ROUTINE =
            "CREATE OR REPLACE FUNCTION f()\n RETURNS int\n LANGUAGE %s\nAS $function$%s $function$\n";

    @ParameterizedTest
    @EnumSource
    void aReservedWordInCodeIsSyntax(Engine engine) {
        String sql = "SELECT CASE a WHEN 'it''s' THEN 1 END /* x */ FROM t -- it's\nGROUP BY a Order\n  By a";

        assertThat(new TextChecker().withoutKeywords(engine, sql))
                .doesNotContainIgnoringCase("order", "group", "case")
                .contains("FROM t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM t, \"order\" by",
                "SELECT * FROM t, shop.order by",
                "SELECT * FROM t, shop . /* x */ order WHERE 1",
                "SELECT order.id FROM t",
                "SELECT * FROM order WHERE 1",
                "SELECT a AS order FROM t",
                "DECLARE r order%ROWTYPE;",
                "SELECT 'look up the order by id' FROM t",
                "SELECT 1 -- it's the order by id\nFROM t",
                "SELECT 1 /* a /* b */ the order by id */ FROM t",
                "SELECT 'it\\'s the order by id, it\\'s' FROM t",
                "SELECT 1 /*! the order by id */ FROM t",
                "SELECT 1order by",
                "SELECT 'the order by id"
            })
    void whatCouldBeANameStays(String sql) {
        for (Engine engine : Engine.values()) {
            assertThat(new TextChecker().withoutKeywords(engine, sql))
                    .as(engine.id())
                    .contains("order");
        }
    }

    @Test
    void eachEnginesOwnQuotesHold() {
        assertThat(new TextChecker().withoutKeywords(Engine.SQLSERVER, "SELECT 1 FROM t, [a]] order b]"))
                .contains("order");
        assertThat(new TextChecker().withoutKeywords(Engine.SQLITE, "SELECT 1 FROM t, [order] b"))
                .contains("order");
        assertThat(new TextChecker().withoutKeywords(Engine.MYSQL, "SELECT 1 FROM t, `order` b # order by"))
                .contains("`order` b # order by");
        assertThat(new TextChecker().withoutKeywords(Engine.POSTGRES, "SELECT $$the order by id$$"))
                .contains("order");
    }

    @Test
    void aRoutinesBodyIsCodeOnlyIfItIsSql() {
        String body = "SELECT a FROM t ORDER BY a";

        assertThat(new TextChecker().withoutKeywords(Engine.POSTGRES, ROUTINE.formatted("sql", body)))
                .doesNotContain("ORDER");
        assertThat(new TextChecker().withoutKeywords(Engine.POSTGRES, ROUTINE.formatted("plperl", body)))
                .contains("ORDER");
        assertThat(new TextChecker().withoutKeywords(Engine.POSTGRES, ROUTINE.formatted("sql", body + " $x$function$")))
                .contains("ORDER");
    }
}
