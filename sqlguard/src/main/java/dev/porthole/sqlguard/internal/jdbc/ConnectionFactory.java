package dev.porthole.sqlguard.internal.jdbc;

import dev.porthole.core.Engine;
import dev.porthole.core.env.Endpoint;
import dev.porthole.core.env.Policy;
import dev.porthole.core.spi.Call;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens connections: one attempt each, since a refused login that is tried again can lock its account. */
final class ConnectionFactory implements AutoCloseable {
    private static final int LONGEST_CONNECT_SECONDS = 15;

    private final Function<Engine, JdbcParts> engines;
    private final Map<List<Object>, SshTunnel> tunnels = new ConcurrentHashMap<>();

    ConnectionFactory(Function<Engine, JdbcParts> engines) {
        this.engines = engines;
    }

    /** A connection that is ready for use, and is closed when its lease ends. */
    Lease open(Call call, Connector.Use use) {
        JdbcParts engine = engines.apply(call.engine());
        SshTunnel tunnel = tunnel(call.endpoint());
        ConnectionSpec spec = new ConnectionSpec(
                call.endpoint(),
                call.database(),
                call.engine().isFile()
                        ? null
                        : call.passwords().find(call.environment()).orElse(null),
                tunnel == null ? null : tunnel.address(),
                Math.min(call.policy().timeoutSeconds(), LONGEST_CONNECT_SECONDS),
                use == Connector.Use.WRITE);
        Path authorities = call.endpoint().caFile();
        if (authorities != null && !Files.isReadable(authorities)) {
            throw ConnectFailures.failed("caFile", "The caFile " + authorities + " cannot be read.", "Check its path.");
        }
        long started = System.nanoTime();
        try {
            return connectAndPrepare(engine.connector(), spec, call.policy(), use);
        } catch (NoClassDefFoundError noDriver) {
            throw ConnectFailures.failed(
                    "engine",
                    "The driver for " + call.engine().title() + " is not on the class path.",
                    "Add the dependency " + engine.driver() + ".");
        } catch (SQLException error) {
            Errors.Problem problem = engine.errors().read(error);
            if (problem.kind() == Errors.Kind.LOGIN) {
                call.passwords().rejected(call.environment());
            } else if (tunnel != null) {
                tunnel.throwIfFailedSince(started);
            }
            throw ConnectFailures.of(call.environment(), spec, problem, error);
        }
    }

    private static Lease connectAndPrepare(Connector connector, ConnectionSpec spec, Policy policy, Connector.Use use)
            throws SQLException {
        Connection connection = connector.connect(spec);
        try {
            connection.setNetworkTimeout(Runnable::run, spec.timeoutSeconds() * 1000);
            return new Lease(connection, connector.prepare(connection, policy, use), false, sound -> close(connection));
        } catch (SQLException | RuntimeException error) {
            connection.close();
            throw error;
        }
    }

    private static void close(Connection connection) {
        try {
            connection.close();
        } catch (SQLException gone) {
            // Closing was all that was left to do with it.
        }
    }

    @Nullable
    SshTunnel tunnel(Endpoint endpoint) {
        String jumpHost = endpoint.ssh();
        if (jumpHost == null || endpoint.engine().isFile()) {
            return null;
        }
        if (endpoint.instance() != null && endpoint.port() == null) {
            throw ConnectFailures.failed(
                    "port",
                    "A named instance announces its port over UDP, which ssh does not carry.",
                    "Set the instance's port.");
        }
        return tunnels.computeIfAbsent(
                List.of(jumpHost, endpoint.address()), key -> new SshTunnel(jumpHost, endpoint.address()));
    }

    @Override
    public void close() {
        tunnels.values().forEach(SshTunnel::close);
    }
}
