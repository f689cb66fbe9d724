package dev.porthole.sqlguard.internal.gate;

import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Porthole;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a function of the user's own leaves in a session does not reach the next call. */
class SessionStateTest {
    @ParameterizedTest
    @CsvSource({"MARIADB, PII, remember()", "MYSQL, OFF, remember()", "MARIADB, PII, x FROM remembering"})
    void aVariableIsGoneByTheNextCall(TestServer server, Policy.Mask mask, String selected) {
        try (TestDatabase database = server.newDatabase()) {
            database.run(
                    "CREATE FUNCTION remember() RETURNS int NO SQL BEGIN SET @kept = 7; RETURN 1; END",
                    "CREATE VIEW remembering AS SELECT remember() AS x");
            Porthole porthole =
                    database.porthole(Login.OWNER, Policy.builder().mask(mask).build());

            for (int call = 0; call < 2; call++) {
                porthole.query(ENV, "SELECT " + selected);
                assertThat(cell(porthole, "SELECT @kept")).isNull();
            }
        }
    }

    @Test
    void onlyACallOfSuchAFunctionEndsTheSessionWithItsLocks() {
        try (TestDatabase database = TestServer.POSTGRES.newDatabase()) {
            database.run("CREATE FUNCTION hold() RETURNS boolean LANGUAGE sql AS 'SELECT pg_try_advisory_lock(7)'");
            Porthole porthole = database.porthole(Login.READER, Policy.DEFAULT);
            Object session = cell(porthole, "SELECT pg_backend_pid()");

            assertThat(cell(porthole, "SELECT pg_backend_pid() WHERE hold()")).isEqualTo(session);

            database.run("SET lock_timeout = '5s'; SELECT pg_advisory_xact_lock(7)");
            assertThat(cell(porthole, "SELECT pg_backend_pid()")).isNotEqualTo(session);
        }
    }

    private static Object cell(Porthole porthole, String sql) {
        return porthole.query(ENV, sql).rows().get(0).get(0);
    }
}
