package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.script.Step;
import dev.porthole.sqlguard.internal.script.TransactionMonitor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;

/** {@code @@TRANCOUNT} is 0 after a commit and after a rollback alike, so each transaction writes its number to tell them apart. */
final class SqlServerTransactionMonitor implements TransactionMonitor {
    /** On Babelfish a temporary table would be out of reach after a USE. */
    private static final String CREATE = """
            CREATE TABLE #porthole_transactions (number int);
            INSERT INTO #porthole_transactions VALUES (0);
            IF SERVERPROPERTY('Babelfish') IS NOT NULL EXEC ('GRANT SELECT, UPDATE ON #porthole_transactions TO PUBLIC')""";

    private static final Pattern NOEXEC = Pattern.compile("(?i)NOEXEC");

    private final Session session;
    private int transactions;

    /** Whether the script has NOEXEC on, as it does to skip a batch that must not run twice. */
    private boolean skipping;

    /** The table is made outside any transaction, which would hold locks on the catalog of tempdb. */
    SqlServerTransactionMonitor(Session session) throws SQLException {
        this.session = session;
        session.run(CREATE);
    }

    /** An INSERT would set the script's {@code @@IDENTITY} to NULL. */
    @Override
    public void beforeFirstChange() throws SQLException {
        session.run("UPDATE #porthole_transactions SET number = " + ++transactions);
    }

    @Override
    public void beforeStep() throws SQLException {
        if (skipping) {
            session.run("SET NOEXEC ON");
        }
    }

    @Override
    public void afterStep(Step step) throws SQLException {
        if (skipping || NOEXEC.matcher(step.text()).find()) {
            skipping = !returnsRow("SELECT 1");
            session.run("SET NOEXEC OFF");
        }
    }

    @Override
    public boolean sawRollback() throws SQLException {
        return !rowIsLeft();
    }

    @Override
    public boolean sawCommit() throws SQLException {
        new SqlServerWriting().rollBack(session);
        return rowIsLeft();
    }

    private boolean rowIsLeft() throws SQLException {
        return returnsRow("SELECT 1 FROM #porthole_transactions WHERE number = " + transactions);
    }

    private boolean returnsRow(String query) throws SQLException {
        try (Statement statement = session.execute(query, List.of(), 0, 0)) {
            ResultSet result = statement.getResultSet();
            return result != null && result.next();
        }
    }
}
