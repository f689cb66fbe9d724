package dev.porthole.sqlguard.internal.diagnose;

import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.core.Porthole;
import dev.porthole.core.QueryRequest;
import dev.porthole.core.env.Environment;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.Pooler;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The contract of tuning on PostgreSQL, and what only it can do. */
class PostgresTuningTest extends TuningContract {
    PostgresTuningTest() {
        super(TestServer.POSTGRES);
    }

    @Test
    void explainsWhatTheServerHasNormalized() {
        for (String sql : List.of(
                "SELECT $1, count($2) FROM sales WHERE sold_on > date $3 AND sold_on < now() - interval $5 GROUP BY 1 LIMIT $9",
                "SELECT date_trunc($1, sold_on), extract($2 FROM min(sold_on)) FROM sales GROUP BY date_trunc($3, sold_on)",
                "SELECT json_build_object($1, concat(id, $2)) FROM sales, generate_series($3, $4) g",
                "SELECT id FROM sales WHERE ($1 IS NULL OR item = $1) AND sold_on > current_date - $2 AND item = ANY ($3)",
                "SELECT id FROM sales WHERE to_jsonb(code) ? $1 AND to_jsonb(item) ? 'a' AND item IN ($2 /*, ... */)")) {
            assertThat(explain(sql)).contains("on sales");
        }
    }

    @Test
    void aGenericPlanKeepsPartitionsAndAdviceBuildsThemOneByOne() {
        database.run(
                "CREATE TABLE log (n int, m int) PARTITION BY RANGE (n)",
                "CREATE TABLE log_0 PARTITION OF log FOR VALUES FROM (0) TO (99999)",
                "CREATE TABLE log_1 PARTITION OF log DEFAULT",
                "INSERT INTO log SELECT id, amount FROM sales",
                "ANALYZE log");
        try {
            assertThat(explain("SELECT m FROM log WHERE n = $1")).contains("log_0");
            assertThat(advise("SELECT n FROM log WHERE m = $1").toJson())
                    .contains("ON ONLY public.log (m)", "ATTACH PARTITION");
        } finally {
            database.run("DROP TABLE log");
        }
    }

    @Test
    void theCastThatTheServerWritesIntoAViewDefeatsNoIndex() {
        database.run("CREATE OR REPLACE VIEW sevens AS SELECT id FROM sales WHERE code = '7'");
        assertThat(advise("SELECT id FROM sevens").toJson())
                .contains("covered by by_code")
                .doesNotContain("defeats");
    }

    @Test
    void pointsOutWasteBadEstimatesAndSpills() {
        assertThat(analyze(Policy.DEFAULT, "SELECT id FROM sales WHERE item = 7")
                        .toJson())
                .contains("read 22500 rows to keep 150");
        assertThat(analyze(
                                Policy.DEFAULT,
                                "SELECT id, repeat(code, 200) FROM sales WHERE paid + 0 = 1 ORDER BY 2, amount")
                        .toJson())
                .contains(
                        "Bad estimate: Seq Scan on sales gave 22500 rows",
                        "Sort ran out of memory",
                        "% of the time went to");
    }

    @Test
    void rowsThatRowSecurityRemovesAreNotCounted() {
        assumeTrue(login == Login.READER);
        database.run(
                "CREATE TABLE secured AS SELECT id, item FROM sales",
                "ALTER TABLE secured ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY few ON secured USING (id < 300)",
                "CREATE VIEW over_secured AS SELECT * FROM secured",
                "ALTER VIEW over_secured OWNER TO " + database.user(Login.READER),
                "CREATE FUNCTION from_secured() RETURNS SETOF secured LANGUAGE sql STABLE AS 'SELECT * FROM secured'");
        for (String source : List.of("secured", "over_secured", "from_secured()")) {
            assertTimedAsAWhole(
                    analyze(
                            Policy.builder().mask(Policy.Mask.OFF).build(),
                            "SELECT id FROM " + source + " WHERE item = 7"),
                    2,
                    "not counted");
        }
    }

    @Test
    void provesAdviceWithHypopgAndLeavesNothingInAPooledSession() throws SQLException {
        assumeTrue(
                !database.rows("SELECT 1 FROM pg_available_extensions WHERE name = 'hypopg'")
                        .isEmpty(),
                "hypopg is not installed");
        assertThat(advise("SELECT id FROM sales WHERE item = $1").toJson())
                .contains("untested", "CREATE EXTENSION hypopg");
        database.run("CREATE EXTENSION hypopg");
        try (Pooler pooler = new Pooler();
                Connection application = pooler.connect(database);
                Statement statement = application.createStatement()) {
            assertProven("SELECT id FROM sales WHERE amount = $1", "hypopg");
            assertThat(advised("SELECT id FROM sales WHERE shop_id = 7 AND item = 7 OR amount = 7"))
                    .containsExactly("sales (shop_id, item)", "sales (amount)");

            statement.execute("SELECT hypopg_create_index('CREATE INDEX ON shops (town)')");
            Porthole pooled = database.porthole(
                    Login.OWNER, new Environment(ENV, null, pooler.endpoint(database), Policy.DEFAULT, Grants.NONE));
            assertThat(pooled.advise(QueryRequest.of(ENV, "SELECT id FROM sales WHERE amount = $1"))
                            .toJson())
                    .contains("hypopg");
            assertThatThrownBy(() -> pooled.explain(QueryRequest.of(ENV, "SELECT 1 / 0 FROM sales WHERE amount = $1")))
                    .hasMessageContaining("division by zero");
            try (ResultSet left = statement.executeQuery(
                    "SELECT (SELECT count(*) FROM hypopg() WHERE indrelid = 'sales'::regclass), (SELECT count(*) FROM pg_prepared_statements WHERE from_sql)")) {
                assertThat(left.next()).isTrue();
                assertThat(List.of(left.getInt(1), left.getInt(2))).containsOnly(0);
            }
        } finally {
            database.run("DROP EXTENSION hypopg");
        }
    }
}
