package dev.porthole.sqlguard.internal.jdbc;

import dev.porthole.core.env.Environment;
import dev.porthole.core.spi.Call;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** One environment's connections: a pool for each database in use, with one limit over them all. */
final class EnvironmentPool {
    private final Environment environment;
    private final Object identity;
    private final ConnectionFactory factory;
    private final ConnectionLimiter limiter;
    private final Map<Optional<String>, DatabasePool> byDatabase = new HashMap<>();
    private final Map<DatabasePool, Integer> users = new HashMap<>();
    private boolean retired;

    EnvironmentPool(Environment environment, Object identity, ConnectionFactory factory) {
        this.identity = identity;
        this.environment = environment;
        this.factory = factory;
        this.limiter = new ConnectionLimiter(environment.policy().maxConnections());
    }

    boolean serves(Environment other, Object otherIdentity) {
        return Objects.equals(other, environment) && identity.equals(otherIdentity);
    }

    Lease lease(Call call) {
        limiter.acquire(call);
        DatabasePool pool = checkIn(call);
        try {
            return pool.lease(call, () -> checkOut(pool));
        } catch (RuntimeException | Error failure) {
            checkOut(pool);
            throw failure;
        }
    }

    private synchronized DatabasePool checkIn(Call call) {
        DatabasePool pool = byDatabase.computeIfAbsent(
                Optional.ofNullable(call.database()), database -> new DatabasePool(environment, factory));
        users.merge(pool, 1, Integer::sum);
        if (byDatabase.size() > 1) {
            makeRoom(pool);
        }
        return pool;
    }

    /** Gives up other databases' idle connections when one more would pass the limit, and drops pools that are empty. */
    private void makeRoom(DatabasePool wanted) {
        int open = byDatabase.values().stream()
                .mapToInt(pool -> Math.max(pool.size(), users.getOrDefault(pool, 0)))
                .sum();
        if (open > environment.policy().maxConnections()) {
            byDatabase.values().stream().filter(pool -> !pool.equals(wanted)).forEach(DatabasePool::closeIdle);
        }
        closeUnused(pool -> pool.size() == 0);
    }

    private void checkOut(DatabasePool pool) {
        synchronized (this) {
            users.computeIfPresent(pool, (same, count) -> count == 1 ? null : count - 1);
            if (retired) {
                closeUnused(any -> true);
            }
        }
        limiter.release();
    }

    synchronized void closeIdle() {
        byDatabase.values().forEach(DatabasePool::closeIdle);
    }

    /** Closes each pool as soon as the calls on it have ended. */
    synchronized void retire() {
        retired = true;
        closeUnused(any -> true);
    }

    private void closeUnused(Predicate<DatabasePool> which) {
        for (Iterator<DatabasePool> pools = byDatabase.values().iterator(); pools.hasNext(); ) {
            DatabasePool pool = pools.next();
            if (!users.containsKey(pool) && which.test(pool)) {
                pools.remove();
                pool.close();
            }
        }
    }
}
