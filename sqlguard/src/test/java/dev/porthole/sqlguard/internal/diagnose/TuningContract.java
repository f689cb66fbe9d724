package dev.porthole.sqlguard.internal.diagnose;

import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.core.Engine;
import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.QueryRequest;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.EngineContract;
import dev.porthole.sqlguard.testing.Programs;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Generic plans, {@code analyze} and {@code advise}, as every engine has them. */
abstract class TuningContract extends EngineContract {
    private static final Policy ONLY_VIEWS =
            Policy.builder().allow("big_sales", "shops").build();

    TuningContract(TestServer server) {
        super(server);
    }

    @Override
    protected void createFixture() {
        database.createDigits(150);
        database.run(
                "CREATE TABLE shops (id int PRIMARY KEY, town varchar(40), email varchar(40), password varchar(40))",
                "INSERT INTO shops VALUES (1, 'Oslo', 'ada@example.org', 'plugh'), (2, 'Bergen', 'bo@example.org', 'xyzzy')",
                "CREATE TABLE sales (id int PRIMARY KEY, shop_id int, item int, amount int, sold_on date, code varchar(20), paid int)",
                "INSERT INTO sales SELECT a.n * 150 + b.n, a.n, b.n, (a.n * 150 + b.n) * 7919 % 10007, '2024-03-04', CAST(b.n AS "
                        + (server.engine() == Engine.MYSQL ? "char" : "varchar")
                        + "(20)), 1 FROM digits a, digits b",
                "CREATE INDEX by_code ON sales (code)",
                "CREATE VIEW big_sales AS SELECT id, item FROM sales WHERE amount > 9000",
                "CREATE VIEW early_shops AS SELECT id FROM shops WHERE password < 'q'");
        switch (server.engine()) {
            case POSTGRES, SQLITE -> database.run("ANALYZE");
            case MYSQL ->
                database.run(
                        "ANALYZE TABLE sales, shops",
                        "GRANT SHOW VIEW ON " + database.name() + ".* TO " + database.user(Login.READER));
            case SQLSERVER -> {
                if (database.isBabelfish()) {
                    Programs.await(
                            "the rows are counted",
                            () -> !database.value("SELECT pg_stat_get_live_tuples(OBJECT_ID('sales'))")
                                    .equals("0"));
                } else {
                    database.run("GRANT SHOWPLAN, VIEW DEFINITION TO " + database.user(Login.READER));
                }
            }
        }
    }

    boolean countsSteps() {
        return server != TestServer.SQLITE
                && !database.isBabelfish()
                && !(server.engine() == Engine.MYSQL
                        && database.value("SELECT version()").startsWith("5."));
    }

    String explain(String sql) {
        return porthole().explain(QueryRequest.of(ENV, sql)).toJson();
    }

    Answer analyze(Policy policy, String sql, Object... parameters) {
        return porthole(policy).analyze(QueryRequest.of(ENV, sql, parameters));
    }

    Answer advise(String sql) {
        return porthole().advise(QueryRequest.of(ENV, sql));
    }

    /** The keys of each advised index, such as {@code sales (a, b)}. */
    List<String> advised(String sql) {
        return rows(advise(sql)).stream()
                .map(row -> row.get(0)
                        .toString()
                        .replaceFirst("CREATE INDEX .*? ON (?:\\w+\\.)?(\\w+ \\(.*?\\))(?: [A-Z].*)?$", "$1"))
                .toList();
    }

    @SuppressWarnings("unchecked")
    static List<List<Object>> rows(Answer answer) {
        return (List<List<Object>>) answer.fields().get("rows");
    }

    static void assertTimedAsAWhole(Answer answer, long rows, String reason) {
        assertThat(answer.fields())
                .containsEntry("actualRows", rows)
                .containsEntry("columns", List.of("step", "rows", "cost"));
        assertThat(answer.toJson()).contains(reason);
    }

    @Test
    void explainsPlaceholdersOfEachType() {
        assertThat(
                        explain(
                                "SELECT shop_id, sum(CASE WHEN paid = ? THEN ? ELSE ? END) FROM sales"
                                        + " WHERE sold_on >= ? AND sold_on < ? AND amount BETWEEN ? AND ? AND item IN (?, ?) GROUP BY shop_id"))
                .contains("Full scan of");
        assertThat(explain("SELECT amount FROM sales WHERE code = ?"))
                .contains("by_code")
                .doesNotContain("Full scan");
    }

    @Test
    void aPlaceholderIsAsGoodAsALiteralToTheMasks() {
        assertThat(explain("SELECT id FROM shops WHERE email = ? AND password = ?"))
                .contains("shops");
        assertThatThrownBy(() -> explain("SELECT id FROM shops WHERE password > ? + id"))
                .hasMessageContaining("is masked");
    }

    @Test
    void refusesWhatAQueryWould() {
        for (Function<QueryRequest, Answer> action :
                List.<Function<QueryRequest, Answer>>of(porthole(ONLY_VIEWS)::analyze, porthole(ONLY_VIEWS)::advise)) {
            Map.of(
                            "DELETE FROM shops WHERE id = ?", ErrorCode.NOT_READ_ONLY,
                            "SELECT id FROM sales", ErrorCode.NOT_ALLOWED,
                            "SELECT id FROM shops WHERE password > 'h'", ErrorCode.NOT_ALLOWED)
                    .forEach((sql, code) -> assertThatThrownBy(() -> action.apply(QueryRequest.of(ENV, sql)))
                            .isInstanceOfSatisfying(
                                    PortholeException.class,
                                    refusal -> assertThat(refusal.code()).isEqualTo(code)));
        }
        assertThatThrownBy(() -> analyze(Policy.DEFAULT, "SELECT id FROM sales WHERE item = ?"))
                .hasMessageContaining("placeholders");
        assertThatThrownBy(() -> explain("SELECT id FROM sales WHERE item = ? AND …"))
                .hasMessageContaining("end is missing");
    }

    @Test
    void analyzeGivesActualRowsAndTimes() {
        Answer answer = analyze(Policy.DEFAULT, "SELECT amount FROM sales WHERE item = ?", 7);
        assertThat(answer.fields().get("ms")).isInstanceOf(BigDecimal.class);
        if (countsSteps()) {
            assertThat(answer.fields()).containsEntry("columns", List.of("step", "rows", "actualRows", "loops", "ms"));
            assertThat(rows(answer)).anyMatch(step -> step.get(2) instanceof Number rows && rows.intValue() == 150);
        } else {
            assertTimedAsAWhole(answer, 150, "does not count");
        }
    }

    @Test
    void maskedDataThatIsOnlyShownOrLookedUpLeavesStepsCounted() {
        for (String sql : List.of(
                "SELECT * FROM shops WHERE town = 'Oslo'",
                "SELECT s.password AS p FROM shops s WHERE s.email = 'ada@example.org'")) {
            assertThat(analyze(Policy.DEFAULT, sql).toJson())
                    .contains(countsSteps() ? "\"loops\"" : "does not count")
                    .doesNotContain("ada@", "plugh");
        }
    }

    @Test
    void stepsThatCouldRankOrTestAMaskedValueAreNotCounted() {
        for (String sql : List.of(
                "SELECT min(password) FROM shops WHERE id + 0 = 1",
                "SELECT DISTINCT password FROM shops WHERE id = 1",
                "SELECT password FROM shops WHERE id = 1 GROUP BY password",
                "SELECT count(*) FROM (SELECT * FROM shops UNION SELECT * FROM shops) u WHERE id = 1",
                "SELECT a.id FROM shops a JOIN shops b ON a.password = b.password WHERE b.id = 1")) {
            assertTimedAsAWhole(analyze(Policy.DEFAULT, sql), 1, "masked data");
        }
        assertTimedAsAWhole(analyze(Policy.DEFAULT, "SELECT id FROM early_shops"), 1, "not counted");
        assumeTrue(server.engine() != Engine.SQLSERVER);
        for (String join : List.of("JOIN shops b USING (password)", "NATURAL JOIN shops b")) {
            assertTimedAsAWhole(
                    analyze(Policy.DEFAULT, "SELECT a.id FROM shops a " + join + " WHERE b.id = 1"), 1, "masked data");
        }
    }

    @Test
    void stepsThatCouldTestAnotherKeysValueAreNeitherCountedNorEstimated() {
        assumeTrue(login == Login.OWNER);
        database.run(
                "CREATE TABLE usermeta (id int PRIMARY KEY, meta_key varchar(20), meta_value varchar(20))",
                "INSERT INTO usermeta VALUES (1, 'color', 'red'), (2, 'password', 'plugh')");
        assertTimedAsAWhole(
                analyze(Policy.DEFAULT, "SELECT id FROM usermeta WHERE meta_key = 'color' AND meta_value = 'plugh'"),
                0,
                "masked data");
        String color = "SELECT meta_value FROM usermeta WHERE meta_key = 'color'";
        assertThat(rows(porthole().explain(QueryRequest.of(ENV, color + " AND NOT meta_value < 'p'"))))
                .isNotEmpty()
                .allSatisfy(step -> assertThat(step.subList(1, 3)).containsOnlyNulls());
        assertThat(explain(color)).doesNotContain("Estimates are left out");
        assertThat(analyze(Policy.DEFAULT, "SELECT * FROM usermeta WHERE id + 0 = 1")
                        .toJson())
                .contains(countsSteps() ? "\"loops\"" : "does not count");
    }

    @Test
    void rowsBehindAViewAreNotCountedWhereTablesAreHidden() {
        Answer answer = analyze(ONLY_VIEWS, "SELECT count(*) FROM big_sales");
        assertTimedAsAWhole(answer, 1, "not counted");
        assertThat(answer.toJson()).doesNotContain("amount", "9000", "22500", " on sales");
        assertThat(porthole(ONLY_VIEWS)
                        .advise(QueryRequest.of(ENV, "SELECT id FROM big_sales WHERE item = 7"))
                        .toJson())
                .doesNotContain("CREATE INDEX", "amount", "by_code");
    }

    @Test
    void aPseudonymRunsAsItsValueAndIsNotQuoted() {
        Object pseudonym = porthole()
                .query(ENV, "SELECT email FROM shops WHERE id = 1")
                .rows()
                .get(0)
                .get(0);
        Answer answer = analyze(Policy.DEFAULT, "SELECT id FROM shops WHERE email = '" + pseudonym + "'");
        assertTimedAsAWhole(answer, 1, "pseudonyms");
        assertThat(answer.toJson()).doesNotContain("ada");
    }

    @Test
    void analyzeSpendsLookups() {
        Policy one = Policy.builder().lookupsPerHour(1).build();
        analyze(one, "SELECT id FROM shops WHERE email = 'a@example.org'");
        assertThatThrownBy(() -> analyze(one, "SELECT id FROM shops WHERE email = 'b@example.org'"))
                .isInstanceOfSatisfying(
                        PortholeException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.NOT_ALLOWED));
    }

    @Test
    void analyzeIsStoppedAsAQueryIs() {
        // Babelfish would go on computing, since it ignores a cancel.
        assumeTrue(login == Login.OWNER && !database.isBabelfish());
        Policy brief = Policy.builder().timeoutSeconds(1).maxConnections(1).build();
        assertThatThrownBy(() -> analyze(brief, "SELECT max(a.item + b.item + c.n) FROM sales a, sales b, digits c"))
                .isInstanceOfSatisfying(
                        PortholeException.class,
                        stopped -> assertThat(stopped.code()).isIn(ErrorCode.TIMEOUT, ErrorCode.TOO_COSTLY));
        assertThat(porthole(brief)
                        .query(ENV, "SELECT n FROM digits WHERE n = 3")
                        .toJson())
                .contains("[[3]]");
    }

    @Test
    void putsEqualitiesBeforeARangeOrAnOrder() {
        assertThat(advised("SELECT id FROM sales WHERE amount BETWEEN ? AND ? AND item = ?"))
                .containsExactly("sales (item, amount)");
        String newest = server.engine() == Engine.SQLSERVER
                ? "SELECT TOP 5 id FROM sales WHERE item = 7 ORDER BY amount DESC, shop_id"
                : "SELECT id FROM sales WHERE item = 7 ORDER BY amount DESC, shop_id LIMIT 5";
        assumeTrue(server.engine() != Engine.SQLSERVER || database.isBabelfish());
        assertThat(advised(newest)).containsExactly("sales (item, amount DESC, shop_id)");
    }

    @Test
    void followsJoinsSubqueriesAndViews() {
        assertThat(advised("SELECT s.amount FROM shops h JOIN sales s ON s.shop_id = h.id WHERE h.id = 1"))
                .containsExactly("sales (shop_id)");
        assertThat(advised("SELECT amount FROM (SELECT item AS what, amount FROM sales) d WHERE what = 7"))
                .containsExactly("sales (item)");
        assumeTrue(!database.isBabelfish() || login == Login.OWNER);
        assertThat(advised("SELECT id FROM big_sales WHERE item = 7")).containsExactly("sales (item, amount)");
    }

    @Test
    void advisesNothingWhereNothingHelps() {
        assertThat(advised("SELECT amount FROM sales WHERE id = 7 AND item = 7"))
                .isEmpty();
        assertThat(advise("SELECT amount FROM sales WHERE code = '7'").toJson())
                .contains("by_code")
                .doesNotContain("CREATE INDEX");
        assertThat(advised("SELECT id FROM shops WHERE town = 'Oslo'")).isEmpty();
        assumeTrue(server.engine() != Engine.SQLSERVER);
        assertThat(advise("SELECT sum(amount) FROM sales WHERE paid = 1").toJson())
                .contains("too many rows")
                .doesNotContain("CREATE INDEX");
    }

    @Test
    void namesWhatDefeatsAnIndex() {
        assertThat(advise("SELECT id FROM sales WHERE code LIKE '%7'").toJson())
                .contains("A leading wildcard on sales.code defeats the index by_code")
                .doesNotContain("CREATE INDEX");
        assertThat(advise("SELECT id FROM sales WHERE ltrim(code) = '7'").toJson())
                .contains("The function ltrim() on sales.code defeats the index by_code");
        assertThat(advise("SELECT id FROM sales WHERE CAST(code AS decimal) = 7")
                        .toJson())
                .contains("A cast on sales.code");
        assertThat(advise("SELECT id FROM sales WHERE code NOT LIKE '%7'").toJson())
                .doesNotContain("wildcard");
    }

    @Test
    void theStatementBuildsWhatWasMissing() {
        assumeTrue(login == Login.OWNER);
        String sql = "SELECT id FROM sales WHERE amount = 77";
        String statement = rows(advise(sql)).get(0).get(0).toString();
        assertThat(explain(sql)).contains("Full scan");
        database.run(statement);
        try {
            assertThat(explain(sql)).contains("sales_amount_idx");
            assertThat(advised(sql)).isEmpty();
        } finally {
            database.run("DROP INDEX sales_amount_idx"
                    + (server == TestServer.SQLITE || server == TestServer.POSTGRES ? "" : " ON sales"));
        }
    }

    void assertProven(String sql, String proof) {
        List<Object> row = rows(advise(sql)).get(0);
        assertThat(row.get(2)).isEqualTo(proof);
        assertThat(((Number) row.get(4)).doubleValue()).isLessThan(((Number) row.get(3)).doubleValue() / 2);
    }
}
