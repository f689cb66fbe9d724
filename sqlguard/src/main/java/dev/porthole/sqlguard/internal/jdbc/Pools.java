package dev.porthole.sqlguard.internal.jdbc;

import dev.porthole.core.env.Environment;
import dev.porthole.core.spi.Call;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The pools of all environments. An environment whose settings have changed gets new ones. */
final class Pools implements ConnectionSource {
    private final ConnectionFactory factory;
    private final Map<String, EnvironmentPool> byName = new ConcurrentHashMap<>();

    Pools(ConnectionFactory factory) {
        this.factory = factory;
    }

    @Override
    public Lease lease(Call call, Connector connector) {
        Environment environment = call.environment();
        Object identity = connector.identity(call.endpoint());
        EnvironmentPool pool = byName.get(environment.name());
        if (pool == null || !pool.serves(environment, identity)) {
            pool = byName.compute(
                    environment.name(),
                    (name, current) -> current != null && current.serves(environment, identity)
                            ? current
                            : replace(current, environment, identity));
        }
        return pool.lease(call);
    }

    private EnvironmentPool replace(@Nullable EnvironmentPool outdated, Environment environment, Object identity) {
        if (outdated != null) {
            outdated.retire();
        }
        return new EnvironmentPool(environment, identity, factory);
    }

    @Override
    public void closeIdle(Call call) {
        EnvironmentPool pool = byName.get(call.environment().name());
        if (pool != null) {
            pool.closeIdle();
        }
    }

    @Override
    public void close() {
        byName.values().forEach(EnvironmentPool::retire);
        byName.clear();
    }
}
