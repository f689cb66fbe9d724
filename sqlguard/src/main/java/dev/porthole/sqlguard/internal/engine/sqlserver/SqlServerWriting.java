package dev.porthole.sqlguard.internal.engine.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerError;
import com.microsoft.sqlserver.jdbc.SQLServerException;
import dev.porthole.sqlguard.internal.jdbc.Jdbc;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.script.Commands;
import dev.porthole.sqlguard.internal.script.Step;
import dev.porthole.sqlguard.internal.script.TransactionMonitor;
import dev.porthole.sqlguard.internal.script.Writing;
import java.sql.SQLException;
import java.util.List;

/** Runs scripts on SQL Server, whose transactions nest. */
final class SqlServerWriting implements Writing {
    @Override
    public List<Step> split(String script) {
        return new SqlServerSplitter(script).split();
    }

    @Override
    public TransactionMonitor monitor(Session session, List<Step> steps) throws SQLException {
        return new SqlServerTransactionMonitor(session);
    }

    /** RAISERROR, unlike an error of the engine's, lets the statement that fired its trigger stand. */
    @Override
    public boolean keepsPartOf(Session session, Step step, SQLException error) {
        return step.mayCallProcedure()
                || SqlServerErrors.isUsersOwn(error)
                || (step.command().startsWith("DROP") && Commands.hasList(step.tokens(new SqlServerDialect())));
    }

    /** The server counts from the start of the batch, or of the procedure or trigger that it names. */
    @Override
    public int lineOf(Step step, SQLException error) {
        SQLServerError reported = error instanceof SQLServerException own ? own.getSQLServerError() : null;
        if (reported == null
                || !step.command().equals(Step.BATCH)
                || !reported.getProcedureName().isEmpty()) {
            return step.line();
        }
        long within = reported.getLineNumber();
        return within < 1 || within > step.sql().lines().count() ? step.line() : step.line() + (int) within - 1;
    }

    /**
     * XACT_ABORT makes an error end its batch. In a sealed transaction, the second BEGIN absorbs a procedure's stray
     * COMMIT, and what a procedure does after a ROLLBACK opens another transaction instead of being kept.
     */
    @Override
    public void begin(Session session, boolean sealed) throws SQLException {
        session.run("SET XACT_ABORT ON; BEGIN TRANSACTION"
                + (sealed ? "; BEGIN TRANSACTION; SET IMPLICIT_TRANSACTIONS ON" : ""));
    }

    @Override
    public boolean isSealed(Session session) throws SQLException {
        return isNested(session);
    }

    @Override
    public boolean isNested(Session session) throws SQLException {
        return Integer.parseInt(
                        Jdbc.row(session.connection(), "SELECT @@TRANCOUNT").get(0))
                >= 2;
    }

    @Override
    public void commit(Session session) throws SQLException {
        session.run("WHILE @@TRANCOUNT > 0 COMMIT TRANSACTION");
    }

    @Override
    public void rollBack(Session session) throws SQLException {
        session.run("IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION");
    }
}
