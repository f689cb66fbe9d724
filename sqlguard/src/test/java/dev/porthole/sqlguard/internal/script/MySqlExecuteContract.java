package dev.porthole.sqlguard.internal.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.sqlguard.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What {@code execute} does on both MySQL and MariaDB. */
abstract class MySqlExecuteContract extends ExecuteContract {
    MySqlExecuteContract(TestServer server) {
        super(server);
    }

    @Override
    String triggerScript() {
        return """
                DELIMITER $$
                CREATE TRIGGER copied AFTER INSERT ON t FOR EACH ROW BEGIN
                  SET @note = '$$'; INSERT INTO log VALUES (NEW.a);
                END$$
                DELIMITER ;
                INSERT INTO t VALUES (7, 'x');
                """;
    }

    @Test
    void aRoutineNeedsNoDelimiter() {
        execute("""
                CREATE PROCEDURE fill(n int) BEGIN
                  IF n > 0 THEN INSERT INTO t VALUES (CASE n WHEN 3 THEN n END, 'x'); END IF;
                  CASE n WHEN 0 THEN SELECT 1; ELSE SELECT 2; END CASE;
                END;
                CALL fill(3);""");

        assertThat(kept()).containsExactly("3");
    }

    @Test
    void ddlHasNoDryRunEvenInsideAnExecutableComment() {
        assertThatThrownBy(() -> dryRun(inserts(1) + "/*!40000 ALTER TABLE t DISABLE KEYS */;"))
                .hasMessageContainingAll("ALTER TABLE at line 2", "Nothing was run");
        assertThatThrownBy(() -> dryRun("SET autocommit = 1;" + inserts(1))).hasMessageContaining("Nothing was run");
        assertThat(kept()).isEmpty();
    }

    @Test
    void aRoutineHasNoDryRunThoughItsBodyMakesATemporaryTable() {
        String routine = "CREATE PROCEDURE stage() BEGIN CREATE TEMPORARY TABLE staged (a int); END";

        assertThatThrownBy(() -> dryRun(inserts(1) + routine)).hasMessageContaining("Nothing was run");
        assertThat(kept()).isEmpty();
    }

    @Test
    void aDumpMayNameTheCharacterSetOfAnOldClient() {
        execute("""
                /*!40101 SET NAMES latin1 COLLATE latin1_bin */; SET CHARACTER SET 'cp1251'; SET NAMES utf8mb4;
                /*!50003 SET @saved_cs_client = @@character_set_client */;
                /*!50003 SET character_set_client = latin1, @@session.character_set_results = latin1 */;
                INSERT INTO t VALUES (1, 'x');
                /*!50003 SET character_set_client = @saved_cs_client */;
                INSERT INTO t VALUES (2, 'é')""");

        assertThatThrownBy(() -> execute("SET NAMES latin1;" + inserts(3) + "INSERT INTO t VALUES (4, 'é')"))
                .hasMessageContainingAll("line 2", "Nothing was run");
        assertThat(kept()).containsExactly("1", "2");
    }

    @Test
    void useNeedsNoDelimiter() {
        String use = "USE " + database.value("SELECT database()");

        assertThat(statements(execute(use + "\n" + inserts(1) + use + ";" + inserts(2))))
                .extracting(each -> each.get("command"))
                .containsExactly("USE", "INSERT", "USE", "INSERT");
    }

    @Test
    void aFileOfTheClientsIsRefusedBeforeAnythingRuns() {
        assertThatThrownBy(() -> withoutTransaction(inserts(1) + "LOAD DATA LOCAL INFILE 'rows.csv' INTO TABLE t"))
                .hasMessageContainingAll("line 2", "Nothing was run");
        assertThat(kept()).isEmpty();
    }

    @Test
    void aUserVariableIsNoSetting() {
        assertThat(dryRun("SET @global_id = 1;" + inserts(1)).fields()).containsEntry("atomic", true);
    }

    @Test
    void aFailureAfterDdlSaysWhatItCommitted() {
        assertThatThrownBy(() -> execute(inserts(1) + "CREATE TABLE made (a int);" + inserts(2, 2)))
                .hasMessageEndingWith("Statements 1 to 2 were kept. Nothing else was.");
        assertThat(kept()).containsExactly("1");
    }

    @Test
    void ddlThatFailsHasStillCommittedTheScriptsOwnTransaction() {
        assertThatThrownBy(() -> withoutTransaction("BEGIN;" + inserts(1) + "ALTER TABLE missing ADD c int; COMMIT"))
                .hasMessageEndingWith("Statements 1 to 3 may be kept in part. Nothing else was.");
        assertThat(kept()).containsExactly("1");
    }

    @Test
    void aListOfTablesMayBeDroppedInPart() {
        assertThatThrownBy(() -> execute("DROP TABLE missing")).hasMessageEndingWith("Nothing was kept.");
        assertThatThrownBy(() -> execute("CREATE TABLE doomed (a int); DROP TABLE doomed, missing"))
                .hasMessageEndingWith("Statement 1 was kept. Statement 2 may be kept in part. Nothing else was.");
    }

    @Test
    void aProcedureThatRollsBackTheStatementsBeforeItStopsTheScript() {
        database.run("CREATE PROCEDURE gives_up() ROLLBACK", "CREATE PROCEDURE saves() COMMIT");

        assertThatThrownBy(() -> execute(inserts(1) + "CALL gives_up();" + inserts(2)))
                .hasMessageContaining("also held the statements before it");
        assertThat(kept()).isEmpty();
        execute(inserts(1) + "CALL saves();" + inserts(2));
        assertThat(kept()).containsExactly("1", "2");
    }

    @Test
    void aTableWithoutTransactionsHasNoDryRunEvenThroughATrigger() {
        database.run(
                "CREATE TABLE unlogged_rows (a int) ENGINE = MyISAM",
                "CREATE TABLE feeder (a int)",
                "CREATE TRIGGER feeds AFTER INSERT ON feeder FOR EACH ROW INSERT INTO unlogged_rows VALUES (1)");

        assertThatThrownBy(() -> dryRun("INSERT INTO feeder VALUES (1)")).hasMessageContaining("no transactions");
        assertThat(execute("INSERT INTO unlogged_rows VALUES (2)").fields()).containsEntry("atomic", false);
        assertThat(database.rows("SELECT a FROM unlogged_rows")).containsExactly(List.of("2"));
    }
}
