package dev.porthole.sqlguard.internal.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.ExecuteRequest;
import dev.porthole.core.answer.Format;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import org.junit.jupiter.api.Test;

class MariaDbExecuteTest extends MySqlExecuteContract {
    MariaDbExecuteTest() {
        super(TestServer.MARIADB);
    }

    @Test
    void rowsAreMaskedUnderAModeThatTurnsEmptyStringsIntoNull() {
        String script = "SET sql_mode = 'ORACLE,EMPTY_STRING_IS_NULL'; SELECT 7 AS n, email FROM people";

        assertThat(granting(Login.OWNER, Policy.DEFAULT)
                        .execute(new ExecuteRequest(ENV, script, null, false, true, Format.JSON))
                        .toJson())
                .contains("[[7,\"<email:");
    }
}
