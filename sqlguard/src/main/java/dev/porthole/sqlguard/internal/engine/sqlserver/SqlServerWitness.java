package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.script.Witness;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** {@code @@TRANCOUNT} is 0 after a commit and after a rollback alike, so each transaction writes a row to tell them apart. */
final class SqlServerWitness implements Witness {
    /** On Babelfish a temporary table would be out of reach after a USE. */
    private static final String CREATE = """
            CREATE TABLE #porthole_transactions (number int);
            IF SERVERPROPERTY('Babelfish') IS NOT NULL EXEC ('GRANT SELECT, INSERT ON #porthole_transactions TO PUBLIC')""";

    private final Session session;
    private int transactions;

    /** The table is made outside any transaction, which would hold locks on the catalog of tempdb. */
    SqlServerWitness(Session session) throws SQLException {
        this.session = session;
        session.run(CREATE);
    }

    @Override
    public void attend() throws SQLException {
        session.run("INSERT INTO #porthole_transactions VALUES (" + ++transactions + ")");
    }

    @Override
    public boolean sawRollback() throws SQLException {
        return !rowIsLeft();
    }

    @Override
    public boolean sawCommit() throws SQLException {
        session.engine().writing().rollBack(session);
        return rowIsLeft();
    }

    private boolean rowIsLeft() throws SQLException {
        String query = "SELECT 1 FROM #porthole_transactions WHERE number = " + transactions;
        try (Statement statement = session.execute(query, List.of(), 0, 0)) {
            return statement.getResultSet().next();
        }
    }
}
