package dev.porthole.sqlguard.internal.catalog;

import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.core.ExploreAction;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.EngineContract;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code profile} of tables that are larger than its sample, on every engine. */
class ProfileTest {
    abstract static class Contract extends EngineContract {
        private static final int ROWS = 40_000;

        Contract(TestServer server) {
            super(server);
        }

        @Override
        protected void createFixture() {
            String rows =
                    " SELECT a.n * 200 + b.n, a.n, a.n * 200 + b.n, a.n * 200 + b.n FROM digits a, digits b ORDER BY 1";
            database.createDigits(200);
            database.run(
                    "CREATE TABLE keyed (id bigint PRIMARY KEY, week int, serial int, pin int)",
                    "INSERT INTO keyed" + rows,
                    "CREATE INDEX by_serial ON keyed (serial DESC, week)",
                    "CREATE INDEX by_pin ON keyed (pin)",
                    "CREATE TABLE heap (id bigint, week int, serial int, pin int)",
                    "INSERT INTO heap" + rows,
                    "CREATE TABLE gapped (id bigint PRIMARY KEY, week int, serial int, pin int)",
                    "INSERT INTO gapped" + rows,
                    "INSERT INTO gapped VALUES (9000000000000000000, 0, 0, 0)",
                    "CREATE VIEW seen AS SELECT id, week FROM keyed");
            switch (server.engine()) {
                case POSTGRES -> database.run("ANALYZE");
                case MYSQL -> database.run("ANALYZE TABLE keyed, heap, gapped");
                case SQLSERVER, SQLITE -> {}
            }
        }

        @ParameterizedTest
        @ValueSource(strings = {"keyed", "heap", "gapped"})
        void samplesFromOneEndOfATableToTheOther(String table) {
            Answer profile = profile(table);
            assumeTrue(table.equals("keyed") || !database.isBabelfish(), "Babelfish has no TABLESAMPLE");
            assertThat(profile.fields()).containsEntry("complete", false);
            assertThat(profile.toJson()).contains("across the table");
            assertThat((Integer) profile.fields().get("sampledRows")).isBetween(500, 10_000);
            assertThat(number(profile, "week", "min")).isLessThan(20);
            assertThat(number(profile, "week", "max")).isGreaterThan(180);
        }

        @Test
        void takesTheTrueRangeOfAnIndexedColumnUnlessItIsMasked() {
            Answer profile = profile("keyed");
            assertThat(profile.fields()).containsEntry("exactRanges", List.of("id", "serial"));
            assertThat(number(profile, "serial", "min")).isZero();
            assertThat(number(profile, "serial", "max")).isEqualTo(ROWS - 1);
            assertThat(cell(profile, "pin", "max")).isNull();
        }

        @Test
        void saysSoWhereItHasOnlyTheFirstRows() {
            assertThat(profile("seen").toJson())
                    .contains("\"sampledRows\":10000,\"complete\":false", "the first 10000 rows");
        }

        private Answer profile(String table) {
            return porthole(Policy.builder().maskColumns("pin").build())
                    .explore(ExploreRequest.of(ENV, ExploreAction.PROFILE).withTable(table));
        }

        private static long number(Answer profile, String column, String figure) {
            return ((Number) cell(profile, column, figure)).longValue();
        }

        private static Object cell(Answer profile, String column, String figure) {
            Map<String, Object> table = ((Answer) profile.fields().get("columns")).fields();
            List<?> row = ((List<?>) table.get("rows"))
                    .stream()
                            .<List<?>>map(each -> (List<?>) each)
                            .filter(each -> each.get(0).equals(column))
                            .findFirst()
                            .orElseThrow();
            return row.get(((List<?>) table.get("columns")).indexOf(figure));
        }
    }

    @Test
    void aTableThatIsTooLargeToScanIsSampledByStretchesOrPages() {
        try (TestDatabase database = TestServer.POSTGRES.newDatabase()) {
            database.run(
                    "CREATE TABLE heap WITH (autovacuum_enabled = off) AS SELECT n AS id, n / 1000 AS week FROM generate_series(1, 1100000) n",
                    "ANALYZE heap");
            Porthole reader = database.porthole(TestDatabase.Login.READER, Policy.DEFAULT);
            for (String change : List.of("SELECT 1", "ALTER TABLE heap ADD PRIMARY KEY (id)")) {
                database.run(change);
                Answer profile = reader.explore(
                        ExploreRequest.of(ENV, ExploreAction.PROFILE).withTable("heap"));
                assertThat(Contract.number(profile, "week", "min")).isLessThan(200);
                assertThat(Contract.number(profile, "week", "max")).isGreaterThan(900);
            }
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
