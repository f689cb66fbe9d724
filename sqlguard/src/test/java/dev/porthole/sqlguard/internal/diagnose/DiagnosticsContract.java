package dev.porthole.sqlguard.internal.diagnose;

import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.core.Engine;
import dev.porthole.core.ErrorCode;
import dev.porthole.core.ExploreAction;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.PortholeException;
import dev.porthole.core.QueryRequest;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Format;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.EngineContract;
import dev.porthole.sqlguard.testing.Programs;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Plans and health, on every engine. */
public abstract class DiagnosticsContract extends EngineContract {
    private static final Policy ONLY_SAFE = Policy.builder().allow("safe_*").build();
    private static final Policy TIGHT =
            Policy.builder().deny("people").maxBytes(1_000).maxConnections(1).build();

    protected DiagnosticsContract(TestServer server) {
        super(server);
    }

    @Override
    protected void createFixture() {
        database.createDigits(120);
        database.run(
                "CREATE TABLE people (id int PRIMARY KEY, town varchar(40), password varchar(40), notes varchar(80))",
                "INSERT INTO people VALUES (1, 'Oslo', 'hunter''s-plugh', 'ask ada@example.org'), (2, 'Bergen', 'xyzzy', '')",
                "CREATE TABLE visits (id int PRIMARY KEY, person_id int, pages int, place varchar(40), password varchar(40),"
                        + " FOREIGN KEY (person_id) REFERENCES people (id))",
                "INSERT INTO visits SELECT a.n * 120 + b.n, 1, b.n, 'home', 'none' FROM digits a, digits b",
                "CREATE INDEX never_read ON people (town)",
                "CREATE VIEW safe_visits AS SELECT id, pages FROM visits WHERE place <> 'backstage'");
        switch (server.engine()) {
            case POSTGRES -> database.run("ANALYZE");
            case MYSQL -> database.run("ANALYZE TABLE visits, people, digits");
            case SQLSERVER -> {
                if (database.isBabelfish()) {
                    Programs.await(
                            "the rows are counted",
                            () -> !database.value("SELECT pg_stat_get_live_tuples(OBJECT_ID('visits'))")
                                    .equals("0"));
                } else {
                    database.run("GRANT SHOWPLAN TO " + database.user(Login.READER));
                }
            }
            case SQLITE -> {}
        }
    }

    @Test
    void pointsOutAFullScanOfALargeTableByItsOwnName() {
        Answer plan = explain(Policy.DEFAULT, "SELECT v.id FROM visits v WHERE v.place = 'x'");
        assertThat(plan.fields()).containsEntry("columns", List.of("step", "rows", "cost"));
        assertThat(plan.toJson()).containsPattern("Full scan of (dbo\\.)?visits, about 1\\d{4} rows");
        assertThat(rows(plan))
                .anyMatch(step -> step.get(0).toString().contains("visits") && step.get(1) instanceof Number);
        assertThat(rows(plan).get(0).get(2) instanceof Number).as("has a cost").isEqualTo(server != TestServer.SQLITE);
    }

    @Test
    void aLookupByKeyAndAScanOfASmallTableAreNoFinding() {
        assertThat(explain(Policy.DEFAULT, "SELECT pages FROM visits WHERE id = ?", 7)
                        .toJson())
                .contains("visits")
                .doesNotContain("Full scan");
        assertThat(explain(Policy.DEFAULT, "SELECT n FROM digits").toJson())
                .contains("digits")
                .doesNotContain("Full scan");
    }

    @Test
    void drawsATreeWithEveryTableInIt() {
        Answer plan = explain(Policy.DEFAULT, """
                SELECT d.n FROM (SELECT pages, count(*) AS n FROM visits GROUP BY pages) busy
                JOIN digits d ON d.n = busy.n
                UNION SELECT id FROM people WHERE notes > 'A' ORDER BY 1; -- all""");
        assertThat(rows(plan).get(0).get(0).toString()).doesNotStartWith("·");
        assertThat(List.of("visits", "digits", "people"))
                .allMatch(
                        table -> rows(plan).stream()
                                .anyMatch(
                                        step -> step.get(0).toString().matches("(· )+.* on (dbo\\.)?" + table + ".*")),
                        plan.toJson());
    }

    @Test
    void doesNotRunTheQuery() {
        String endless = "SELECT max(a.pages + b.pages + c.pages) FROM visits a, visits b, visits c";
        assertThat(rows(explain(Policy.DEFAULT, endless))).hasSizeGreaterThanOrEqualTo(3);
    }

    @Test
    void queriesRunAsEverAfterAPlanAndAfterAFailedOne() {

        explain(TIGHT, "SELECT n FROM digits");
        assertThat(porthole(TIGHT)
                        .query(ENV, "SELECT n FROM digits WHERE n = 3")
                        .toJson())
                .contains("[[3]]");
        assertThat(failure(TIGHT, "SELECT pagez FROM visits").toAnswer().toJson())
                .contains("pagez");
        assertThat(porthole(TIGHT)
                        .query(ENV, "SELECT n FROM digits WHERE n = 4")
                        .toJson())
                .contains("[[4]]");
    }

    @Test
    void refusesWhatAQueryWould() {
        assertThat(failure(Policy.DEFAULT, "DELETE FROM digits").code()).isEqualTo(ErrorCode.NOT_READ_ONLY);
        assertThat(failure(Policy.DEFAULT, "ANALYZE SELECT n FROM digits").code())
                .isIn(ErrorCode.NOT_READ_ONLY, ErrorCode.INVALID_REQUEST);
        assertThat(failure(ONLY_SAFE, "SELECT id FROM visits").code()).isEqualTo(ErrorCode.NOT_ALLOWED);
        assertThat(failure(Policy.DEFAULT, "SELECT id FROM people WHERE password > 'h'")
                        .code())
                .isEqualTo(ErrorCode.NOT_ALLOWED);
    }

    @Test
    void aRowThatThePlannerReadsIsNotQuoted() {
        assertThat(explain(
                                Policy.DEFAULT,
                                "SELECT v.id FROM people p JOIN visits v ON v.password = p.password WHERE p.id = 1")
                        .toJson())
                .doesNotContain("hunter", "plugh");
        assertThat(explain(
                                Policy.DEFAULT,
                                "SELECT v.id FROM people p JOIN visits v ON v.place = p.notes WHERE p.id = 1")
                        .toJson())
                .doesNotContain("ada@");
    }

    @Test
    void conditionsShowWithoutTheLiteralsThatAMaskedColumnIsComparedWith() {
        assertThat(explain(
                                Policy.builder().maskColumns("visits.place").build(),
                                "SELECT id FROM visits WHERE place = 'swordfish'")
                        .toJson())
                .doesNotContain("swordfish");
        if (server != TestServer.SQLITE) {
            assertThat(explain(Policy.DEFAULT, "SELECT * FROM visits WHERE pages = 77")
                            .toJson())
                    .contains("pages");
            assertThat(explain(
                                    Policy.builder().mask(Policy.Mask.OFF).build(),
                                    "SELECT id FROM visits WHERE place = 'swordfish'")
                            .toJson())
                    .contains("swordfish");
        }
    }

    @Test
    void aRedactedPlanHasOperatorsAndRoundNumbersAlone() {
        String sql = "SELECT pages AS tally FROM safe_visits sv WHERE pages <> 77 ORDER BY pages";
        if (server.engine() == Engine.MYSQL && login == Login.READER) {
            assertThat(failure(ONLY_SAFE, sql))
                    .matches(denied -> denied.code() == ErrorCode.PERMISSION_DENIED
                            && denied.hint().contains("SHOW VIEW"));
            return;
        }
        Answer plan = explain(ONLY_SAFE, sql);
        assertThat(rows(plan).toString()).doesNotContain("visits", "pages", "place", "backstage", "77", "tally", "sv");
        assertThat(plan.fields().get("notes").toString())
                .contains("Full scan of a large table", "redacted")
                .doesNotContain("visits");
        assertThat(rows(plan))
                .allSatisfy(step -> assertThat(step.subList(1, 3))
                        .allMatch(number -> number == null || ((BigDecimal) number).precision() == 1));
    }

    @Test
    void aLongPlanIsCutToTheByteCap() {
        String sql = IntStream.range(0, 60)
                .mapToObj(n -> "SELECT pages FROM visits WHERE place = 'p" + n + "'")
                .collect(joining(" UNION ALL "));
        String plan = explain(TIGHT, sql).toJson();
        assertThat(plan).contains("\"truncated\":true", "Full scan");
        assertThat(Format.bytes(plan)).isLessThanOrEqualTo(1_000);
    }

    @Test
    void healthGivesTheVersionSizeAndLargestTables() {
        Answer health = health(Policy.DEFAULT);
        assertThat(health.fields().get("version").toString()).containsPattern("^[A-Z].* \\d+\\.\\d+");
        assertThat((Long) health.fields().get("sizeBytes")).isGreaterThan(100_000);
        List<?> largest = rows(health, "largestTables").get(0);
        assertThat(largest.get(0).toString()).endsWith(".visits");
        assertThat((Long) largest.get(1)).isBetween(10_000L, 20_000L);
        assertThat(health.toJson()).doesNotContain("could not read");

        boolean lacksGrants = server != TestServer.SQLITE && login == Login.READER;
        assertThat(health.toJson().contains("sessions, ")).as(health.toJson()).isEqualTo(lacksGrants);
    }

    @Test
    void healthFindsUnusedAndMissingIndexesWhereTheEngineCanTell() {
        Answer health = health(Policy.DEFAULT);
        if (health.fields().containsKey("unusedIndexes")) {
            assertThat(rows(health, "unusedIndexes")).singleElement().asString().contains("people, never_read,");
        } else {
            assertThat(health.fields().get("notes").toString()).contains("indexes");
        }
        if (server == TestServer.POSTGRES || server == TestServer.SQLITE) {
            assertThat(rows(health, "missingIndexes").toString()).contains("visits, person_id, foreign key");
        }
    }

    @Test
    void healthLeavesHiddenTablesOutAndFitsTheByteCap() {
        String health = health(TIGHT).toJson();
        assertThat(health).contains("visits").doesNotContain("people", "never_read");
        assertThat(Format.bytes(health)).isLessThanOrEqualTo(1_000);
    }

    @Test
    void healthShowsWhoBlocksWhomWithoutTheirValues() throws Exception {
        assumeTrue(server != TestServer.SQLITE && login == Login.OWNER);
        String update = "UPDATE people SET password = 'swordfish' /* remark */ WHERE id = 2";
        try (Connection holder = database.connect();
                Connection waiter = database.connect();
                Statement holding = holder.createStatement();
                Statement waiting = waiter.createStatement()) {
            holder.setAutoCommit(false);
            waiter.setAutoCommit(false);
            holding.execute(update);
            FutureTask<Boolean> blocked = new FutureTask<>(() -> waiting.execute(update));
            new Thread(blocked).start();
            try {
                Programs.await("a session is blocked", () -> !blockedHere().isEmpty());
                List<?> session = blockedHere().get(0);
                assertThat(session.get(6).toString()).containsIgnoringCase("UPDATE people SET password = ?");
                Answer health = health(Policy.DEFAULT);
                assertThat(rows(health, "sessions"))
                        .anyMatch(other -> ((List<?>) session.get(5)).contains(other.get(0)));
                assertThat(health.toJson()).doesNotContain("swordfish", "remark");
                assertThat(health(ONLY_SAFE).toJson())
                        .contains("SQL is left out")
                        .doesNotContain("people");
            } finally {
                holder.rollback();
                blocked.get();
                waiter.rollback();
            }
        }
    }

    /** InnoDB refreshes its lock tables only once they have not been read for a tenth of a second. */
    private List<List<?>> blockedHere() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(110));
        return rows(health(Policy.DEFAULT), "sessions").stream()
                .filter(session -> database.name().equals(session.get(2)) && session.get(5) != null)
                .toList();
    }

    protected final Answer explain(Policy policy, String sql, Object... parameters) {
        return porthole(policy).explain(QueryRequest.of(ENV, sql, parameters));
    }

    protected final Answer health(Policy policy) {
        return porthole(policy).explore(ExploreRequest.of(ENV, ExploreAction.HEALTH));
    }

    private PortholeException failure(Policy policy, String sql) {
        return assertThrows(PortholeException.class, () -> explain(policy, sql));
    }

    private static List<List<?>> rows(Answer health, String section) {
        assertThat(health.fields()).containsKey(section);
        return health.fields().get(section) instanceof Answer table ? rows(table) : List.of();
    }

    private static List<List<?>> rows(Answer table) {
        return ((List<?>) table.fields().get("rows"))
                .stream().<List<?>>map(row -> (List<?>) row).toList();
    }
}
