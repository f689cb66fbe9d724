package dev.porthole.sqlguard.internal.jdbc;

import java.sql.Connection;
import java.util.List;

/**
 * A connection on loan to one call.
 *
 * @param transactionSettings what {@link Connector#prepare} left for each transaction to set
 * @param isBorrowed whether it belongs to a library user, so that nothing may be assumed of its driver's options
 */
record Lease(Connection connection, List<String> transactionSettings, boolean isBorrowed, Owner owner) {
    /** Takes the connection back, to be used again if it is {@code sound}. */
    @FunctionalInterface
    interface Owner {
        void release(boolean sound);
    }
}
