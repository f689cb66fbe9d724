package dev.porthole.sqlguard.internal.script;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.ExecuteRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.PortholeException;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Format;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What {@code execute} does on every engine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ExecuteContract {
    static final String ENV = TestDatabase.ENV;

    final TestServer server;
    TestDatabase database;
    Porthole porthole;

    ExecuteContract(TestServer server) {
        this.server = server;
    }

    /** A script that defines a trigger on t which copies a to log, with semicolons in its body, and then inserts 7. */
    abstract String triggerScript();

    @BeforeAll
    void createDatabase() {
        database = server.newDatabase();
        database.run(
                "CREATE TABLE t (a int PRIMARY KEY, b varchar(40))",
                "CREATE TABLE log (a int)",
                "CREATE TABLE people (email varchar(40), ssn varchar(11))",
                "INSERT INTO people VALUES ('ada@example.com', '123456789')");
        // Tracing for the masks costs catalog queries, so only the tests that are about masks have them.
        porthole = granting(Login.OWNER, Policy.builder().mask(Policy.Mask.OFF).build());
    }

    @BeforeEach
    void emptyTables() {
        database.run("DELETE FROM t", "DELETE FROM log");
    }

    @AfterAll
    void dropDatabase() {
        if (database != null) {
            database.close();
        }
    }

    @Test
    void eachStatementIsReportedWithItsLineCommandAndCount() {
        Answer report = execute("""
                -- two rows
                INSERT INTO t VALUES (1, 'a;b'), (2, 'c');

                UPDATE t SET b = 'd' WHERE a = 2; SELECT b FROM t ORDER BY a;
                DELETE FROM t WHERE a = 9""");

        assertThat(report.fields()).containsEntry("committed", true).containsEntry("atomic", true);
        assertThat(statements(report))
                .extracting(each -> each.get("line") + " " + each.get("command") + " " + each.get("rowCount"))
                .containsExactly("2 INSERT 2", "4 UPDATE 1", "4 SELECT 2", "5 DELETE 0");
        assertThat(statements(report).get(2)).containsEntry("rows", List.of(List.of("a;b"), List.of("d")));
        assertThat(kept()).containsExactly("1", "2");
    }

    @Test
    void aFailureUndoesEverythingAndNamesTheStatement() {
        assertThatThrownBy(() -> execute("INSERT INTO t VALUES (1, 'a');\nINSERT INTO t VALUES (1, 'b');"))
                .hasMessageStartingWith("Statement 2 (INSERT at line 2) failed: ")
                .hasMessageEndingWith("Nothing was kept.");
        assertThat(kept()).isEmpty();
    }

    @Test
    void withoutATransactionAFailureSaysWhatWasKept() {
        String script = inserts(1, 2, 2, 3);

        assertThatThrownBy(() -> withoutTransaction(script))
                .hasMessageEndingWith("Statements 1 to 2 were kept. Nothing else was.");
        assertThat(kept()).containsExactly("1", "2");
    }

    @Test
    void aDryRunCountsAndKeepsNothingEvenWithoutATransaction() {
        Answer report = porthole.execute(
                new ExecuteRequest(ENV, inserts(1, 2) + "UPDATE t SET b = 'y'", null, true, false, Format.JSON));

        assertThat(report.fields()).containsEntry("committed", false);
        assertThat(statements(report).get(2)).containsEntry("rowCount", 2L);
        assertThat(kept()).isEmpty();
    }

    @Test
    void aScriptThatCommitsHasNoDryRunAndIsNeverCalledAtomic() {
        String script = begin() + inserts(1) + "COMMIT;\n" + inserts(2);

        assertThatThrownBy(() -> dryRun(script)).hasMessageContaining("Nothing was run");
        assertThat(kept()).isEmpty();
        assertThat(execute(script).fields()).containsEntry("atomic", false);
        assertThat(kept()).containsExactly("1", "2");
    }

    @Test
    void afterACommitInTheScriptOnlyTheRestIsUndone() {
        assertThatThrownBy(() -> execute(inserts(1) + "COMMIT;\n" + inserts(2, 2)))
                .hasMessageEndingWith("Statements 1 to 2 were kept. Nothing else was.");
        assertThat(kept()).containsExactly("1");
    }

    @Test
    void whatTheScriptRollsBackIsNotCalledCommitted() {
        String trial = begin() + inserts(1) + "ROLLBACK;\n";

        assertThat(execute(trial).fields()).containsEntry("committed", false);
        assertThat(execute(inserts(2) + trial).toJson())
                .contains("\"committed\":true", "Statements 2 to 4 were undone.");
        assertThatThrownBy(() -> execute(inserts(3) + trial + inserts(4) + "COMMIT;" + inserts(4)))
                .hasMessageEndingWith("Statements 1, 5 to 6 were kept. Nothing else was.");
        assertThat(kept()).containsExactly("2", "3", "4");
    }

    @Test
    void aTransactionThatTheScriptLeavesOpenIsRolledBackAndReported() {
        assertThatThrownBy(() -> execute(begin() + inserts(1)))
                .hasMessageContainingAll("never commits", "Nothing was kept");
        assertThat(kept()).isEmpty();
    }

    @Test
    void aScriptThatCannotBeSplitRunsNothing() {
        assertThatThrownBy(() -> withoutTransaction(inserts(1) + "SELECT 'a")).hasMessageContaining("line 2");
        assertThat(kept()).isEmpty();
    }

    @Test
    void aStatementMayBeLongerThanAQuery() {
        execute("INSERT INTO t VALUES (1, /* " + "x".repeat(2 << 20) + " */ 'x')");

        assertThat(kept()).containsExactly("1");
    }

    @Test
    void aTriggersBodyStaysWhole() {
        try {
            execute(triggerScript().replace("\n", "\r\n"));

            assertThat(database.rows("SELECT a FROM log")).containsExactly(List.of("7"));
        } finally {
            database.run("DROP TRIGGER IF EXISTS copied" + (server == TestServer.POSTGRES ? " ON t" : ""));
        }
    }

    @Test
    void rowsAreMaskedAsInAQuery() {
        assertThat(maskedDryRun("SELECT email, ssn AS n FROM people").toJson())
                .contains("<email:")
                .doesNotContain("ada@", "123456789");
    }

    @Test
    void anErrorQuotesNoMaskedValue() {
        assertThatThrownBy(
                        () -> maskedDryRun("INSERT INTO t (a) SELECT ssn FROM people UNION ALL SELECT ssn FROM people"))
                .hasMessageContaining("failed")
                .hasMessageNotContaining("123456789");
    }

    @Test
    void aLongScriptsAnswerFitsAndKeepsTheRowsThatItEndsWith() {
        Porthole small = granting(
                Login.OWNER,
                Policy.builder().mask(Policy.Mask.OFF).maxBytes(1_500).build());
        String script = inserts(IntStream.rangeClosed(1, 60).toArray()) + "SELECT a FROM t ORDER BY a";

        Answer report = small.execute(new ExecuteRequest(ENV, script, null, false, true, Format.JSON));

        assertThat(report.toJson()).hasSizeLessThanOrEqualTo(1_500).contains("\"statementCount\":61", "left out");
        assertThat(statements(report))
                .last()
                .satisfies(select ->
                        assertThat(select).containsEntry("rowCount", 60L).containsEntry("truncated", true));
    }

    @Test
    void theGrantDoesNotOutrankTheLogin() {
        assumeTrue(server != TestServer.SQLITE, "SQLite has no logins");
        Porthole reader = granting(Login.READER, Policy.DEFAULT);

        assertThat(catchThrowableOfType(
                                PortholeException.class,
                                () -> reader.execute(
                                        new ExecuteRequest(ENV, inserts(1), null, false, true, Format.JSON)))
                        .code())
                .isEqualTo(ErrorCode.PERMISSION_DENIED);
    }

    Porthole granting(Login login, Policy policy) {
        return database.porthole(
                login, database.environment(ENV, login, policy, new Grants(true, null, null, List.of())));
    }

    Answer execute(String script) {
        return porthole.execute(new ExecuteRequest(ENV, script, null, false, true, Format.JSON));
    }

    Answer withoutTransaction(String script) {
        return porthole.execute(new ExecuteRequest(ENV, script, null, false, false, Format.JSON));
    }

    Answer dryRun(String script) {
        return porthole.execute(new ExecuteRequest(ENV, script, null, true, true, Format.JSON));
    }

    Answer maskedDryRun(String script) {
        return granting(Login.OWNER, Policy.DEFAULT)
                .execute(new ExecuteRequest(ENV, script, null, true, true, Format.JSON));
    }

    List<String> kept() {
        return database.rows("SELECT a FROM t ORDER BY a").stream()
                .map(row -> row.get(0))
                .toList();
    }

    static String inserts(int... keys) {
        return Arrays.stream(keys)
                .mapToObj(key -> "INSERT INTO t VALUES (" + key + ", 'x');\n")
                .collect(joining());
    }

    static List<Map<String, Object>> statements(Answer report) {
        return ((List<?>) report.fields().get("statements"))
                .stream().map(each -> ((Answer) each).fields()).toList();
    }

    private String begin() {
        return server == TestServer.SQLSERVER ? "BEGIN TRANSACTION;\n" : "BEGIN;\n";
    }
}
