package dev.porthole.sqlguard.internal.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteExecuteTest extends ExecuteContract {
    SqliteExecuteTest() {
        super(TestServer.SQLITE);
    }

    @Override
    String triggerScript() {
        return """
                CREATE TRIGGER copied AFTER INSERT ON t BEGIN
                  SELECT CASE WHEN 1 THEN 2 END; INSERT INTO log VALUES (NEW.a);
                END;
                INSERT INTO t VALUES (7, 'x');
                """;
    }

    @Test
    void foreignKeysAreSwitchedAheadOfTheTransactionAndNeverIgnoredInsideIt() {
        database.run("CREATE TABLE child (a int REFERENCES t)");

        assertThatThrownBy(() -> execute("PRAGMA foreign_keys = ON; INSERT INTO child VALUES (5)"))
                .hasMessageContaining("FOREIGN KEY");
        assertThatThrownBy(() -> execute(inserts(1) + "PRAGMA foreign_keys = ON;" + inserts(2)))
                .hasMessageContaining("has no effect inside a transaction");
    }

    @Test
    void withoutATransactionTheRuleFailKeepsTheRowsBeforeTheBadOne() {
        assertThatThrownBy(() -> withoutTransaction("INSERT OR FAIL INTO t VALUES (1, 'x'), (1, 'y')"))
                .hasMessageEndingWith("Statement 1 may be kept in part. Nothing else was.");
        assertThat(kept()).containsExactly("1");

        database.run("CREATE TABLE strict_keys (a UNIQUE ON CONFLICT FAIL)");
        assertThatThrownBy(() -> withoutTransaction("INSERT INTO strict_keys VALUES (1), (1)"))
                .hasMessageContaining("may be kept in part");
        database.run("DROP TABLE strict_keys");
    }

    @Test
    void aDefinitionDoesNotRepeatTheCountBeforeIt() {
        assertThat(statements(dryRun(inserts(1) + "CREATE TABLE other (a)")).get(1))
                .containsEntry("rowCount", 0L);
    }

    @Test
    void theGrantReachesNoOtherFile(@TempDir Path folder) {
        Path other = folder.resolve("other.db");
        for (String sql : List.of("ATTACH '" + other + "' AS o", "VACUUM INTO '" + other + "'", "backup to " + other)) {
            assertThatThrownBy(() -> execute(sql)).isInstanceOf(PortholeException.class);
        }

        assertThat(other).doesNotExist();
        assertThat(statements(execute("VACUUM"))).hasSize(1);
    }
}
