package dev.porthole.sqlguard.internal.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.Engines;
import dev.porthole.sqlguard.internal.sql.AbridgedTokens;
import dev.porthole.sqlguard.internal.sql.Dialect;
import dev.porthole.sqlguard.internal.sql.Lexer;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LongScriptsTest {
    private static final String ROWS =
            "INSERT INTO t VALUES " + "(1, -2.5, 'a;b', NULL), ".repeat(60_000) + "(0, 0, '', 0)";

    @ParameterizedTest
    @EnumSource
    void aListOfValuesMayBeAsLongAsTheScript(Engine engine) {
        List<Step> steps = split(engine, ROWS + "\n;DELETE FROM t");

        assertThat(steps).extracting(Step::command).containsExactly("INSERT", "DELETE");
        assertThat(steps.get(0).sql().startsWith(ROWS)).isTrue();
        assertThat(new AbridgedTokens().read(Engines.parts(engine).dialect(), ROWS))
                .hasSizeLessThan(25_000);
    }

    @ParameterizedTest
    @EnumSource
    void onlyAShortScriptKeepsItsTokens(Engine engine) {
        String statement = "UPDATE t SET a = 'b';\n";
        assertThat(split(engine, statement.repeat(2)))
                .allSatisfy(step ->
                        assertThat(step.lexed()).extracting(Token::value).startsWith("UPDATE", "t"));
        assertThat(split(engine, statement.repeat(25_000))).allMatch(step -> step.lexed() == null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            MYSQL     | SELECT a /*!99999 , b */ FROM t
            MYSQL     | SET NAMES latin1
            POSTGRES  | SET standard_conforming_strings = off; SELECT 'a\\', b --'
            SQLSERVER | SET NOCOUNT ON
            """)
    void theMasksSeeTheTokensOfWhatIsSent(Engine engine, String script) {
        Dialect dialect = Engines.parts(engine).dialect();
        assertThat(split(engine, script))
                .isNotEmpty()
                .allSatisfy(step -> assertThat(step.tokens(dialect))
                        .map(Token::value)
                        .isEqualTo(Lexer.tokens(dialect, step.sql()).stream()
                                .map(Token::value)
                                .toList()));
    }

    @Test
    void whatFollowsALongListStillCounts() {
        assertThat(split(Engine.POSTGRES, ROWS + ", (setval('s', 1), 0, '', 0) RETURNING a"))
                .singleElement()
                .returns(Effect.LASTING, Step::effect)
                .returns(true, Step::mayReturnRows);
    }

    @Test
    void aBatchOfManyStatementsIsNotHeldWhole() {
        assertThat(split(Engine.SQLSERVER, "UPDATE t SET a = b;\n".repeat(80_000)))
                .hasSize(80_000);
    }

    @Test
    void aBatchSetsSnapshotIsolationBeforeAnythingIsReadForIt() {
        String snapshot = "SET TRANSACTION ISOLATION LEVEL SNAPSHOT";

        assertThat(split(Engine.SQLSERVER, "SET XACT_ABORT ON " + snapshot + "; DECLARE @n int; DELETE t"))
                .extracting(Step::command)
                .containsExactly("SET", Step.BATCH);
        assertThat(split(
                        Engine.SQLSERVER, "SET XACT_ABORT ON BEGIN TRY " + snapshot + " END TRY BEGIN CATCH END CATCH"))
                .hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void aStatementPastTheLimitIsRefusedByItsLine(Engine engine) {
        assertThatThrownBy(() -> split(engine, "SELECT 1;\nSELECT " + "a+".repeat(250_000) + "a"))
                .hasMessageStartingWith("The statement at line 2 has more than 500000");
    }

    @Test
    void aStatementOfOverSixteenMegabytesIsRefused() {
        assertThatThrownBy(() -> split(Engine.POSTGRES, "SELECT '" + "x".repeat(16 << 20) + "'"))
                .hasMessageStartingWith("The statement at line 1 has more than 16 MB");
    }

    private static List<Step> split(Engine engine, String script) {
        return Engines.parts(engine).writing().split(script);
    }
}
