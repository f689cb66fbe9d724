package dev.porthole.sqlguard.internal.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.script.Effect;
import dev.porthole.sqlguard.internal.script.RestatementTest;
import dev.porthole.sqlguard.internal.script.Step;
import dev.porthole.sqlguard.internal.sql.AbridgedTokens;
import dev.porthole.sqlguard.internal.sql.TokenList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO t SELECT 1 UNION ALL SELECT 2",
                "WITH x AS (SELECT 1 AS a) INSERT INTO t SELECT a FROM x",
                "WITH x AS (SELECT a FROM t) UPDATE x SET a = 1",
                "MERGE t USING u ON t.a = u.a WHEN MATCHED THEN UPDATE SET a = 1 WHEN NOT MATCHED THEN INSERT VALUES (1);",
                "SELECT 1 FROM t INNER MERGE JOIN u ON t.a = u.a",
                "ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES u ON DELETE SET NULL ON UPDATE CASCADE",
                "ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES u ON DELETE NO ACTION",
                "ALTER TABLE t ALTER COLUMN a bigint",
                "DROP TABLE IF EXISTS t",
                "BULK INSERT t FROM 'rows.csv'",
                "CREATE VIEW v AS SELECT 1 AS a",
                "ALTER TABLE t DROP CONSTRAINT c",
                "GRANT SELECT, INSERT, EXECUTE ON SCHEMA::dbo TO someone WITH GRANT OPTION",
                "BEGIN TRANSACTION named WITH MARK 'why'"
            })
    void aClauseIsNoSecondStatement(String sql) {
        assertThat(Batches.command(words(sql))).isNotEqualTo(Step.BATCH);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (a int) INSERT INTO t VALUES (1)",
                "INSERT INTO t VALUES (1) SELECT 1",
                "INSERT INTO t SELECT 1 SELECT 2",
                "INSERT INTO t VALUES (1) SET IDENTITY_INSERT t OFF",
                "UPDATE t SET a = 1 PRINT 'done'",
                "ALTER TABLE t ADD b int ALTER TABLE u ADD b int",
                "USE shop DELETE FROM t",
                "SET NOCOUNT ON DELETE FROM t",
                "SET IDENTITY_INSERT t ON INSERT t (a) VALUES (1)",
                "ALTER DATABASE shop SET AUTO_CLOSE ON UPDATE no SET a = 1",
                "DROP TABLE t IF EXISTS (SELECT 1) RETURN",
                "ALTER TABLE t NOCHECK CONSTRAINT ALL SELECT a FROM t",
                "SELECT a AS row_count FETCH NEXT FROM c",
                "GRANT SELECT ON t TO a GRANT SELECT ON u TO a",
                "WITH x AS (SELECT 1 AS a) SELECT a FROM x SELECT 2"
            })
    void aSecondStatementNeedsNoSemicolon(String sql) {
        assertThat(Batches.command(words(sql))).isEqualTo(Step.BATCH);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BEGIN TRAN DELETE t ROLLBACK TRAN             | ROLLS_BACK
            BEGIN TRAN DELETE t ROLLBACK DELETE u         | UNCERTAIN
            BEGIN TRAN DELETE t COMMIT BEGIN TRAN ROLLBACK | UNCERTAIN
            BEGIN TRAN EXEC anything ROLLBACK             | UNCERTAIN
            COMMIT TRANSACTION named                      | COMMITS
            COMMIT DELETE t                               | UNCERTAIN
            """)
    void onlyABatchThatEndsWithItsRollbackIsKnownToKeepNothing(String sql, Effect effect) {
        assertThat(new SqlServerSplitter(sql).split()).extracting(Step::effect).containsExactly(effect);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            set nocount on SELECT 'SET NOCOUNT ON'   | SET NOCOUNT OFF SELECT 'SET NOCOUNT ON'
            SET NOCOUNT, XACT_ABORT, ARITHABORT ON   | SET XACT_ABORT, ARITHABORT ON
            SET XACT_ABORT, NOCOUNT OFF              | SET XACT_ABORT, NOCOUNT OFF
            UPDATE t SET nocount = 1                 | UPDATE t SET nocount = 1
            CREATE PROC p AS SET NOCOUNT ON SELECT 1 | CREATE PROC p AS SET NOCOUNT ON SELECT 1
            """)
    void noCountStaysOffExceptInADefinition(String sql, String sent) {
        assertThat(new SqlServerSplitter(sql).split()).extracting(Step::sql).containsExactly(sent);
    }

    @Test
    void aViewAfterOtherStatementsNeedsNoGo() {
        assertThat(new SqlServerSplitter("DROP VIEW v; CREATE VIEW v AS SELECT 1 AS a; SELECT a FROM v").split())
                .extracting(Step::sql)
                .containsExactly("DROP VIEW v;", "CREATE VIEW v AS SELECT 1 AS a;", "SELECT a FROM v");
    }

    @ParameterizedTest
    @ValueSource(strings = {"IF @@rowcount <> 1 ROLLBACK", "DECLARE @n int SET @n = ROWCOUNT_BIG()"})
    void theRowCountOfAnotherBatchIsRefusedRatherThanWrong(String check) {
        assertThatThrownBy(() -> new SqlServerSplitter("DELETE t\nGO\n" + check).split())
                .hasMessageStartingWith("The batch at line 3 opens with @@ROWCOUNT");
        assertThat(new SqlServerSplitter("DELETE t\nGO\nDELETE u; " + check + "\nGO\nPRINT @@ROWCOUNT").split())
                .hasSize(3);
    }

    @Test
    void aBatchIsCutWhereItsStatementsBegin() {
        TokenList batch = words("""
                IF EXISTS (SELECT 1) INSERT t SELECT 1 UNION ALL SELECT 2 SELECT a FROM t ORDER BY a OFFSET 0 ROWS
                FETCH NEXT 1 ROW ONLY UPDATE t SET a = 1 SET @a = 1 MERGE t USING s ON 1 = 1 WHEN MATCHED THEN
                UPDATE SET a = 1; WITH c AS (SELECT 1 a) DELETE t SELECT CASE WHEN 1 = 1 THEN 1 ELSE 2 END""");

        assertThat(BatchStatements.statements(batch).stream().map(statement -> statement.keyword(0)))
                .containsExactly("IF", "INSERT", "SELECT", "UPDATE", "SET", "MERGE", "WITH", "SELECT");
        assertThatThrownBy(() -> BatchStatements.statements(words("PRINT 'a' (SELECT ssn FROM people)")))
                .isInstanceOf(Untraceable.class);
    }

    @Test
    void anyJumbleOfWordsIsCutOrUntraceable() {
        int untraceable = 0;
        for (String sql : RestatementTest.jumbles()) {
            try {
                assertThat(BatchStatements.statements(words(sql)))
                        .isNotEmpty()
                        .allSatisfy(BatchStatements::mayReturnRows);
            } catch (Untraceable expected) {
                untraceable++;
            }
        }
        assertThat(untraceable).isBetween(1, 9_999);
    }

    @Test
    void aProcedureNeedsNoExec() {
        assertThat(Batches.command(words("dbo.tidy 7"))).isEqualTo("EXEC");
    }

    private static AbridgedTokens words(String sql) {
        return new AbridgedTokens().read(new SqlServerDialect(), sql);
    }
}
