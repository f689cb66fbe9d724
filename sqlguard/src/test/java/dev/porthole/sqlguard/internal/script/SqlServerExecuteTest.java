package dev.porthole.sqlguard.internal.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.core.answer.Answer;
import dev.porthole.sqlguard.testing.TestServer;
import org.junit.jupiter.api.Test;

class SqlServerExecuteTest extends ExecuteContract {
    SqlServerExecuteTest() {
        super(TestServer.SQLSERVER);
    }

    @Override
    String triggerScript() {
        return """
                CREATE TRIGGER copied ON t AFTER INSERT AS BEGIN
                  SET NOCOUNT ON; /*
                GO
                  */ INSERT INTO log SELECT a FROM inserted;
                END
                go -- the next batch
                INSERT INTO t VALUES (7, 'x')
                GO
                """;
    }

    @Test
    void aBatchWithVariablesStaysWholeAndGoRepeatsIt() {
        Answer report = execute("""
                DECLARE @next int;
                SELECT @next = count(*) + 1 FROM t;
                INSERT INTO t VALUES (@next, 'x');
                GO 3
                """);

        assertThat(statements(report))
                .singleElement()
                .satisfies(batch -> assertThat(batch).containsEntry("command", "BATCH"));
        assertThat(kept()).containsExactly("1", "2", "3");
    }

    @Test
    void anErrorLateInABatchUndoesIt() {
        assertThatThrownBy(() -> execute("INSERT INTO t VALUES (1, 'a') SELECT a FROM t INSERT INTO t VALUES (1, 'b')"))
                .hasMessageEndingWith("Nothing was kept.");
        assertThat(kept()).isEmpty();
    }

    @Test
    void aFailureInsideABatchGivesItsOwnLine() {
        assertThatThrownBy(() -> execute(inserts(1) + "GO\nDECLARE @a int = 1\n\nINSERT t VALUES (@a, 'x')\nSELECT 1"))
                .hasMessageStartingWith("Statement 2 (BATCH at line 3) failed at line 5: ");
    }

    @Test
    void aCommitWithoutASemicolonHasNoDryRun() {
        assertThatThrownBy(() -> dryRun("INSERT INTO t VALUES (1, 'a') COMMIT"))
                .hasMessageContaining("Nothing was run");
    }

    @Test
    void aProceduresStrayCommitDoesNotEndADryRun() {
        database.run("CREATE PROCEDURE careless AS BEGIN INSERT INTO t VALUES (1, 'a'); COMMIT; END");

        assertThatThrownBy(() -> dryRun("EXEC careless")).hasMessageStartingWith("Statement 1 (EXEC at line 1) failed");
        assertThat(kept()).isEmpty();
    }

    @Test
    void aProceduresRollbackIsNotReportedAsACommittedScript() {
        database.run("CREATE PROCEDURE gives_up AS BEGIN IF @@TRANCOUNT > 0 ROLLBACK; END");

        assertThatThrownBy(() -> execute(inserts(1) + "EXEC gives_up;" + inserts(2)))
                .hasMessageStartingWith("Statement 2 (EXEC at line 2) failed");
        assertThat(kept()).isEmpty();
    }

    @Test
    void aProcedureThatCommitsEverythingAndThenFailsIsNotSaidToHaveKeptNothing() {
        database.run(
                "CREATE PROCEDURE insists AS BEGIN WHILE @@TRANCOUNT > 0 COMMIT; THROW 50001, 'no', 1; END",
                "CREATE PROCEDURE objects AS BEGIN INSERT INTO t VALUES (9, 'x'); THROW 50001, 'no', 1; END");

        assertThatThrownBy(() -> execute(inserts(1) + "EXEC objects")).hasMessageEndingWith("Nothing was kept.");
        assertThat(kept()).isEmpty();
        assertThatThrownBy(() -> execute(inserts(1) + "EXEC insists"))
                .hasMessageEndingWith("Statements 1 to 2 may be kept in part. Nothing else was.");
        assertThat(kept()).containsExactly("1");
    }

    @Test
    void withoutATransactionAProcedureKeepsWhatItDidBeforeItFailed() {
        database.run("CREATE PROCEDURE twice AS BEGIN " + inserts(1, 1) + " END");

        assertThatThrownBy(() -> withoutTransaction("EXEC twice"))
                .hasMessageEndingWith("Statement 1 may be kept in part. Nothing else was.");
        assertThat(kept()).containsExactly("1");
    }

    @Test
    void aBatchThatRollsBackTheStatementsBeforeItStopsTheScript() {
        String batch = """
                BEGIN TRY BEGIN TRANSACTION; INSERT INTO t VALUES (1, 'x'); COMMIT; END TRY
                BEGIN CATCH ROLLBACK; END CATCH
                GO
                """;

        assertThatThrownBy(() -> execute(inserts(1) + "GO\n" + batch + inserts(2)))
                .hasMessageContaining("also held the statements before it");
        assertThat(kept()).isEmpty();
        assertThat(execute(batch + inserts(2)).fields()).containsEntry("committed", true);
        assertThat(kept()).containsExactly("1", "2");
    }

    @Test
    void aTrialWithoutSemicolonsIsNotCalledCommitted() {
        Answer report = execute("SET NOCOUNT ON\nGO\nBEGIN TRAN\nINSERT INTO t VALUES (1, 'x')\nROLLBACK TRAN");

        assertThat(report.fields()).containsEntry("committed", false);
        assertThat(kept()).isEmpty();
    }

    @Test
    void aTransactionThatABatchLeavesOpenIsNotCommittedForIt() {
        String change = "BEGIN TRAN\nINSERT INTO t VALUES (1, 'x')\n-- COMMIT\n";

        assertThatThrownBy(() -> execute(change)).hasMessageContainingAll("never commits", "Nothing was kept");
        assertThatThrownBy(() -> execute("DECLARE @a int\n" + change)).hasMessageContaining("never commits");
        assertThat(kept()).isEmpty();
        execute("DECLARE @a int\n" + change + "GO\nBEGIN TRAN\nGO\nCOMMIT\nGO\nCOMMIT");
        assertThat(kept()).containsExactly("1");
    }

    @Test
    void aScriptMayMoveToAnotherDatabaseAndBack() {
        String away = "USE master;\nSELECT 1;\nUSE " + database.name() + ";\n";

        execute(away + inserts(1));
        assertThatThrownBy(() -> execute(inserts(2) + "USE master; SELECT 1 / 0"))
                .hasMessageEndingWith("Nothing was kept.");
        assertThat(kept()).containsExactly("1");
    }

    @Test
    void noCountDoesNotHideTheCounts() {
        assertThat(statements(dryRun("SET NOCOUNT ON;" + inserts(1, 2) + "UPDATE t SET b = 'y'")))
                .extracting(each -> each.get("rowCount"))
                .containsExactly(0L, 1L, 1L, 2L);
        assertThat(statements(dryRun("SET XACT_ABORT, NOCOUNT ON DECLARE @a int = 1 INSERT t VALUES (@a, 'x')")))
                .extracting(each -> each.get("rowCount"))
                .containsExactly(1L);
    }

    @Test
    void aCommitInDynamicSqlHasNoDryRun() {
        assertThatThrownBy(() -> dryRun(inserts(1) + "EXEC ('WHILE @@TRANCOUNT > 0 COMMIT')"))
                .hasMessageContaining("Nothing was run");
        assertThat(kept()).isEmpty();
    }

    @Test
    void aNameLikeAServerWideCommandIsOnlyAName() {
        assertThat(dryRun(inserts(1) + "SELECT b AS fulltext FROM t").fields()).containsEntry("atomic", true);
    }

    @Test
    void aCommandOfSqlcmdIsNamed() {
        assertThatThrownBy(() -> execute(inserts(1) + ":r other.sql"))
                .hasMessageStartingWith("Line 2 is a command of sqlcmd");
    }
}
