package dev.porthole.sqlguard.internal.gate;

import dev.porthole.sqlguard.testing.TestServer;
import org.junit.jupiter.api.Nested;

class PrivacyTest {
    @Nested
    class OnSqlServer extends PrivacyContract {
        OnSqlServer() {
            super(TestServer.SQLSERVER);
        }
    }

    @Nested
    class OnPostgres extends PrivacyContract {
        OnPostgres() {
            super(TestServer.POSTGRES);
        }
    }

    @Nested
    class OnMariaDb extends PrivacyContract {
        OnMariaDb() {
            super(TestServer.MARIADB);
        }
    }

    @Nested
    class OnMySql extends PrivacyContract {
        OnMySql() {
            super(TestServer.MYSQL);
        }
    }

    @Nested
    class OnSqlite extends PrivacyContract {
        OnSqlite() {
            super(TestServer.SQLITE);
        }
    }
}
