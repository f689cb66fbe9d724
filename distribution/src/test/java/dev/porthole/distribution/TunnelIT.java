package dev.porthole.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.env.Endpoint;
import dev.porthole.distribution.testing.McpClient;
import dev.porthole.distribution.testing.Sandbox;
import dev.porthole.sqlguard.testing.JumpHost;
import dev.porthole.sqlguard.testing.PostgresServer;
import dev.porthole.sqlguard.testing.Programs;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** OpenSSH on loopback carries the connections. */
class TunnelIT {
    @TempDir
    Path folder;

    private JumpHost bastion;

    @BeforeEach
    void startJumpHost() throws IOException {
        bastion = new JumpHost(folder);
    }

    @AfterEach
    void stopJumpHost() {
        if (bastion != null) {
            bastion.close();
        }
    }

    private Sandbox through(String jumpHost, TestDatabase database, Map<String, Object> more) {
        Endpoint endpoint = database.endpoint(TestDatabase.Login.READER);
        Map<String, Object> settings = new HashMap<>(Map.of(
                "engine",
                endpoint.engine().id(),
                "host",
                endpoint.host(),
                "port",
                endpoint.port(),
                "database",
                endpoint.database(),
                "user",
                endpoint.user(),
                "ssh",
                jumpHost));
        settings.putAll(more);
        return new Sandbox(folder)
                .withEnvironments(Map.of("far", settings))
                .with("PORTHOLE_FAR_PASSWORD", TestDatabase.READER_PASSWORD)
                .with("PATH", bastion.searchPath());
    }

    private static List<ProcessHandle> tunnels(McpClient client) {
        return client.process()
                .descendants()
                .filter(child -> child.info().command().orElse("").endsWith("/ssh"))
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLSERVER", "POSTGRES", "MARIADB"})
    void aTunnelComesBackAfterADropAndEndsWithPorthole(TestServer server) {
        try (TestDatabase database = server.newDatabase();
                McpClient client = through(JumpHost.NAME, database, Map.of()).mcp()) {
            assertThat(client.call("query", Map.of("env", "far", "sql", "SELECT 1"))
                            .text())
                    .contains("[[1]]");
            assertThat(tunnels(client)).isNotEmpty().allSatisfy(ssh -> {
                ssh.destroyForcibly();
                ssh.onExit().join();
            });

            assertThat(client.call("query", Map.of("env", "far", "sql", "SELECT 2"))
                            .text())
                    .contains("[[2]]");

            List<ProcessHandle> again = tunnels(client);
            client.process().destroyForcibly();
            assertThat(again).isNotEmpty();
            Programs.await(
                    "ssh has ended",
                    () -> again.stream().allMatch(ssh -> ssh.info().command().isEmpty()));
        }
    }

    @Test
    void theDatabasesOwnNameIsStillVerified() {
        try (PostgresServer server = PostgresServer.startOwn(true);
                TestDatabase database = server.newDatabase()) {
            String authority = server.certificate().toString();

            assertThat(through(JumpHost.NAME, database, Map.of("host", "localhost", "caFile", authority))
                            .run("test", "far", "--format", "json")
                            .json()
                            .path("tls")
                            .asText())
                    .isEqualTo("verified");
            assertThat(through(JumpHost.NAME, database, Map.of("host", "127.0.0.1", "caFile", authority))
                            .run("test", "far")
                            .err())
                    .contains("certificate");
        }
    }

    @Test
    void aRefusedKeyIsReportedInSshsOwnWords() {
        try (TestDatabase database = TestServer.POSTGRES.newDatabase()) {
            Sandbox.Outcome outcome = through("stranger", database, Map.of()).run("query", "far", "SELECT 1");

            assertThat(outcome.status()).isEqualTo(1);
            assertThat(outcome.err()).contains("The tunnel through stranger", "Permission denied");
        }
    }
}
