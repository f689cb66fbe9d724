package dev.porthole.sqlguard.internal.engine.mysql;

import dev.porthole.sqlguard.internal.jdbc.Jdbc;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.script.TransactionMonitor;
import java.sql.SQLException;

/** The server counts a session's ROLLBACK statements, those inside procedures too. */
final class MySqlTransactionMonitor implements TransactionMonitor {
    private final Session session;
    private String rollbacksBefore = "";

    MySqlTransactionMonitor(Session session) {
        this.session = session;
    }

    @Override
    public void beforeFirstChange() throws SQLException {
        rollbacksBefore = rollbacks();
    }

    @Override
    public boolean sawRollback() throws SQLException {
        return !rollbacks().equals(rollbacksBefore);
    }

    private String rollbacks() throws SQLException {
        return Jdbc.row(session.connection(), "SHOW SESSION STATUS LIKE 'Com_rollback'")
                .get(1);
    }
}
