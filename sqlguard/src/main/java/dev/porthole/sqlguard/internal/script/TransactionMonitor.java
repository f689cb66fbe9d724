package dev.porthole.sqlguard.internal.script;

import java.sql.SQLException;

/** Watches the transactions of one script, since its text does not show what a procedure or a branch does to them. */
public interface TransactionMonitor {
    /** For a script whose text shows everything. */
    TransactionMonitor NONE = new TransactionMonitor() {};

    /** A transaction is about to make its first change. */
    default void beforeFirstChange() throws SQLException {}

    /** Gives the session back to the script, as {@link #afterStep} found it. */
    default void beforeStep() throws SQLException {}

    /** Lifts any setting under which Porthole's own SQL would not run, whether the step succeeded or failed. */
    default void afterStep(Step step) throws SQLException {}

    /** Asked when a step has succeeded and the transaction is gone: whether it may have been rolled back. */
    default boolean sawRollback() throws SQLException {
        return false;
    }

    /** Asked when a step has failed, ahead of the rollback, which it may make itself: whether it comes too late. */
    default boolean sawCommit() throws SQLException {
        return false;
    }
}
