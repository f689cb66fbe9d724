package dev.porthole.sqlguard.internal.diagnose;

import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.core.Engine;
import dev.porthole.core.ExploreAction;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.PortholeException;
import dev.porthole.core.QueryRequest;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.EngineContract;
import dev.porthole.sqlguard.testing.OwnServer;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** {@code top_queries}, on every engine. */
class TopQueriesTest {
    abstract static class Contract extends EngineContract {
        private static final int RUNS = 12;

        Contract(TestServer server) {
            super(server);
        }

        @Override
        protected void createFixture() {
            database.createDigits(200);
            database.run(
                    "CREATE TABLE visits (id int PRIMARY KEY, place varchar(40), pages int, seen date)",
                    "INSERT INTO visits SELECT a.n * 200 + b.n, 'home', b.n, '2024-01-01' FROM digits a, digits b",
                    "CREATE TABLE salaries (id int PRIMARY KEY, bonus int, password varchar(40))",
                    "CREATE TABLE gone (ransom int)");
            if (server == TestServer.POSTGRES) {
                assertThat(top(database.porthole(Login.OWNER, Policy.DEFAULT), null)
                                .toJson())
                        .contains("CREATE EXTENSION");
                database.run(
                        "CREATE EXTENSION pg_stat_statements",
                        "SELECT max(bonus) FROM U&\"s\\0061laries\"",
                        "SELECT min(bonus) FROM u&\"s!0061laries\" UESCAPE '!'",
                        "ALTER ROLE " + database.user(Login.READER) + " SET app.key TO plugh");
            }
            for (int run = 0; run < RUNS; run++) {
                database.run("SELECT /* plugh */ count(*), sum(v.pages) FROM visits v WHERE v.place <> 'plugh" + run
                        + "' AND v.pages IN (4177, 4178, " + run + ")");
            }
            database.run(
                    switch (server.engine()) {
                        case POSTGRES -> """
                                SELECT extract(year FROM seen), date_trunc('month', seen), min(pages) FROM visits
                                WHERE seen > date '2024-01-01' - interval '3 days' GROUP BY 1, date_trunc('month', seen) LIMIT 3""";
                        case MYSQL -> """
                                SELECT CAST(place AS CHAR(3)), min(pages) AS 'least' FROM visits
                                WHERE seen > DATE '2024-01-01' - INTERVAL 3 DAY GROUP BY 1 LIMIT 1, 3""";
                        case SQLSERVER -> "SELECT TOP 3 CONVERT(varchar(10), seen, 120) FROM visits WHERE place = N'x'";
                        case SQLITE -> "SELECT 1";
                    },
                    "SELECT bonus FROM salaries WHERE password = 'plugh'",
                    "UPDATE salaries SET password = 'plugh' WHERE id = 4177",
                    "SELECT ransom FROM gone",
                    "INSERT " + (server.engine() == Engine.MYSQL || server.engine() == Engine.SQLSERVER ? "" : "INTO ")
                            + "gone VALUES (1)",
                    server.engine() == Engine.SQLSERVER ? "DELETE gone" : "UPDATE gone AS g SET ransom = 2",
                    "DROP TABLE gone",
                    IntStream.range(0, 500)
                            .mapToObj(n -> "bonus AS bonus_" + n)
                            .collect(joining(", ", "SELECT ", " FROM salaries")));
        }

        @Test
        void addsUpTheRunsOfAStatementOrSaysHowToGetThem() {
            Answer top = top(porthole(), "SUM(");
            if (!hasSource()) {
                assertThat(rows(top)).isEmpty();
                assertThat(top.toJson())
                        .containsAnyOf(
                                "keeps no record",
                                "has no Query Store",
                                "performance_schema=ON",
                                "this login needs: GRANT");
                return;
            }
            assertThat(top.fields())
                    .containsEntry("columns", List.of("sql", "calls", "totalMs", "meanMs", "rows", "percent"));
            assertThat(rows(top)).singleElement().satisfies(row -> {
                assertThat(row.get(0).toString()).contains("visits", "place");
                assertThat(List.of(row.get(1), row.get(4))).containsOnly((long) RUNS);
                assertThat(((Number) row.get(2)).doubleValue()).isGreaterThan(((Number) row.get(3)).doubleValue());
                assertThat(((Number) row.get(5)).doubleValue()).isBetween(0.1, 100.0);
            });
            assertThat(rows(top(porthole(), null)).stream().map(row -> ((Number) row.get(2)).doubleValue()))
                    .isSortedAccordingTo(Comparator.reverseOrder());
        }

        @Test
        void showsNoValueOrCommentEvenWithoutMasksAndFindsNoneBySearch() {
            Porthole unmasked = porthole(Policy.builder().mask(Policy.Mask.OFF).build());
            assertThat(texts(unmasked).toString()).doesNotContain("plugh", "4177", "home", "p@ss");
            assertThat(rows(top(unmasked, "plugh"))).isEmpty();
        }

        @Test
        void leavesOutWhatNamesSomethingHiddenOrEndsBeforeItWould() {
            assumeTrue(hasSource());
            assertThat(texts(porthole()))
                    .anyMatch(sql -> sql.contains("bonus_1") && sql.contains("…"))
                    .anyMatch(sql -> sql.matches("(?i)UPDATE .*password.? ?= ?(\\?|\\$1) WHERE.*"));
            for (Policy policy : List.of(
                    Policy.builder().deny("salaries", "gone").build(),
                    Policy.builder().allow("visits").build())) {
                assertThat(texts(porthole(policy)).toString())
                        .contains("visits")
                        .doesNotContain("salaries", "bonus", "gone", "ransom");
            }
        }

        @Test
        void eachReadCanBeExplainedAndAdvisedOnAsItIs() {
            assumeTrue(hasSource());
            List<String> reads = texts(porthole()).stream()
                    .filter(sql -> sql.startsWith("SELECT")
                            && sql.contains("visits")
                            && sql.contains("WHERE")
                            && !sql.contains("…"))
                    .toList();
            assertThat(reads).hasSizeGreaterThanOrEqualTo(2).allSatisfy(sql -> {
                assertThat(porthole().explain(QueryRequest.of(ENV, sql)).toJson())
                        .contains("visits");
                assertThat(porthole().advise(QueryRequest.of(ENV, sql)).fields())
                        .containsKey("rows");
            });
        }

        @Test
        void healthNamesTheIndexThatAHeavyQueryLacksAndLeadsToItsAdvice() {
            assumeTrue(hasSource());
            database.run(
                    server == TestServer.POSTGRES
                            ? "ANALYZE visits"
                            : server == TestServer.MYSQL ? "ANALYZE TABLE visits" : "SELECT 1");
            for (int run = 0; run < 40; run++) {
                database.run("SELECT max(id) FROM visits WHERE pages = " + (300 + run));
            }
            List<?> problem = ProblemsTest.Contract.problems(porthole(), "missing_index").stream()
                    .filter(row ->
                            row.get(2).toString().toLowerCase(Locale.ROOT).contains("max("))
                    .findFirst()
                    .orElseThrow();
            assertThat(problem.get(1).toString()).contains("visits may need an index on (pages", "% of the load");
            String sql = problem.get(2).toString().replace("query advise sql=", "");
            assertThat(porthole().advise(QueryRequest.of(ENV, sql)).toJson()).contains("CREATE INDEX", "pages");
            assertThat(ProblemsTest.Contract.health(
                                    porthole(Policy.builder().deny("visits").build()))
                            .toJson())
                    .doesNotContain("visits", "pages");
        }

        @Test
        void aQueryOfTheSourceIsPointedToTheAction() {
            assumeTrue(server != TestServer.SQLITE);
            String sql = "SELECT count(*) FROM "
                    + switch (server.engine()) {
                        case POSTGRES -> "pg_stat_statements";
                        case MYSQL -> "performance_schema.events_statements_summary_by_digest";
                        case SQLSERVER, SQLITE -> "sys.dm_exec_query_stats";
                    };
            if (hasSource()) {
                assertThat(porthole().query(ENV, sql).toJson()).contains("explore top_queries");
            }
            Porthole narrow = porthole(Policy.builder().allow("visits").build());
            assertThat(assertThrows(PortholeException.class, () -> narrow.query(ENV, sql))
                            .hint())
                    .contains("explore top_queries");
        }

        @Test
        void theGrantThatItAsksForIsEnough() {
            assumeTrue(login == Login.READER && counts());
            try (TestDatabase other = server.newDatabase()) {
                other.run(server == TestServer.POSTGRES ? "CREATE EXTENSION pg_stat_statements" : "SELECT 1");
                other.run("CREATE TABLE stock (n int)", "SELECT max(n) FROM stock");
                for (Object note : (List<?>) top(other.porthole(login, Policy.DEFAULT), null)
                        .fields()
                        .get("notes")) {
                    String[] parts = note.toString().split("this login needs: ", -1);
                    if (parts.length > 1) {
                        other.run((parts[1].contains("SERVER STATE") ? "USE master; " : "") + parts[1]);
                    }
                }
                assertThat(texts(other.porthole(login, Policy.DEFAULT))).anyMatch(sql -> sql.contains("stock"));
            }
        }

        private boolean hasSource() {
            return login == Login.OWNER && counts();
        }

        /** MariaDB does not by default. */
        private boolean counts() {
            return server != TestServer.SQLITE && server != TestServer.MARIADB && !database.isBabelfish();
        }

        private static List<String> texts(Porthole porthole) {
            return rows(top(porthole, null)).stream()
                    .map(row -> row.get(0).toString())
                    .toList();
        }

        private static Answer top(Porthole porthole, String search) {
            return porthole.explore(ExploreRequest.of(ENV, ExploreAction.TOP_QUERIES)
                    .withSearch(search)
                    .withPage(1, 100));
        }

        private static List<List<?>> rows(Answer list) {
            return ((List<?>) list.fields().get("rows"))
                    .stream().<List<?>>map(row -> (List<?>) row).toList();
        }
    }

    @Test
    void mariaDbHasThemOnceItsPerformanceSchemaIsOn() {
        try (OwnServer server = OwnServer.mariaDbWith("--performance-schema=ON");
                TestDatabase database = server.newDatabase()) {
            database.run(
                    "CREATE TABLE stock (n int, place text)",
                    "SELECT count(*) FROM stock s WHERE s.place = 'plugh' AND n IN (1, 2, 3)",
                    "SELECT " + "n AS n, ".repeat(200) + "n FROM stock");
            assertThat(Contract.texts(database.porthole(Login.OWNER, Policy.DEFAULT)))
                    .contains("SELECT COUNT(*) FROM `stock` `s` WHERE `s`.`place` = ? AND `n` IN (?, ?)")
                    .anyMatch(sql -> sql.startsWith("SELECT `n` AS") && sql.contains("…"));
        }
    }

    @Nested
    class Postgres extends Contract {
        Postgres() {
            super(TestServer.POSTGRES);
        }
    }

    @Nested
    class MariaDb extends Contract {
        MariaDb() {
            super(TestServer.MARIADB);
        }
    }

    @Nested
    class MySql extends Contract {
        MySql() {
            super(TestServer.MYSQL);
        }
    }

    @Nested
    class Sqlite extends Contract {
        Sqlite() {
            super(TestServer.SQLITE);
        }
    }

    @Nested
    class SqlServer extends Contract {
        SqlServer() {
            super(TestServer.SQLSERVER);
        }
    }
}
