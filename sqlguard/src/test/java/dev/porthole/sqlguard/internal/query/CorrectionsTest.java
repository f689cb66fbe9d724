package dev.porthole.sqlguard.internal.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.TextChecker;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorrectionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SQLSERVER | SELECT a FROM t LIMIT ?            | Incorrect syntax near '5'.               | SELECT TOP (n)
            POSTGRES  | SELECT TOP ? a FROM t              | syntax error at or near "5"              | LIMIT n
            POSTGRES  | SELECT [a] FROM t                  | syntax error at or near "["              | "name"
            MYSQL     | SELECT a::int FROM t               | You have an error in your SQL syntax     | CAST(x AS type)
            SQLITE    | SELECT now()                       | no such function: now                    | datetime('now')
            POSTGRES  | SELECT GETDATE()                   | function getdate() does not exist        | now()
            SQLSERVER | SELECT length(a) FROM t            | 'length' is not a recognized built-in function name. | LEN(x)
            MYSQL     | SELECT isnull(a, ?) FROM t         | Incorrect parameter count in the call to native function 'isnull' | COALESCE
            """)
    void givesThisDialectsForm(Engine engine, String sql, String message, String form) {
        assertThat(new TextChecker().corrections(engine, sql, failure(message)))
                .singleElement()
                .asString()
                .contains(form);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRES  | SELECT a::int, b[c] FROM t LIMIT ? | division by zero
            POSTGRES  | SELECT length(a) FROM t            | function length(integer) does not exist
            POSTGRES  | SELECT len(a), b FROM t            | column "b" does not exist
            SQLSERVER | SELECT geography::Point(?, ?, ?)   | Invalid latitude.
            SQLSERVER | SELECT limit FROM t                | Invalid column name 'limit'.
            """)
    void blamesNoIdiomThatIsNotThere(Engine engine, String sql, String message) {
        assertThat(new TextChecker().corrections(engine, sql, failure(message))).isEmpty();
    }

    private static PortholeException failure(String message) {
        return new PortholeException(ErrorCode.SQL_ERROR, message, "");
    }
}
