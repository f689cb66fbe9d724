package dev.porthole.distribution;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.env.Endpoint;
import dev.porthole.distribution.testing.McpClient;
import dev.porthole.distribution.testing.Sandbox;
import dev.porthole.sqlguard.testing.JumpHost;
import dev.porthole.sqlguard.testing.OwnServer;
import dev.porthole.sqlguard.testing.Programs;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A dump program reaches the server as the environment says, whatever the user's own files and variables say. */
@DisabledOnOs(OS.WINDOWS)
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BackupConnectionIT {
    @Parameter
    TestServer kind;

    private OwnServer server;
    private TestDatabase database;
    private Path folder;
    private Path authority;

    @BeforeParameterizedClassInvocation
    void startServer(TestServer on) {
        server = OwnServer.withTls(on);
        database = server.newDatabase();
        database.run("CREATE TABLE notes (note text)", "INSERT INTO notes VALUES ('kept safe')");
    }

    @AfterParameterizedClassInvocation
    void stopServer() {
        if (server != null) {
            database.close();
            server.close();
            server = null;
        }
    }

    @BeforeEach
    void trustTheServer(@TempDir Path temporary) throws IOException {
        folder = temporary;
        authority = Files.copy(server.certificate(), folder.resolve("authority.pem"));
    }

    @Test
    void itVerifiesTheServer() throws IOException {
        Sandbox sandbox = sandbox(Map.of())
                .with("PGSERVICE", "none")
                .with("PGCLUSTER", "9.1/none")
                .with("PGSSLMODE", "disable")
                .with("MYSQL_PWD", "wrong");
        Files.writeString(sandbox.userHome().resolve(".my.cnf"), "[client]\npassword=wrong\n[mysqldump]\nno-data\n");

        try (McpClient client = sandbox.mcp()) {
            assertBacksUp(client);
            assertRefusesAnotherAuthority(client);
        }
    }

    @Test
    void itGoesThroughTheTunnelAndStillVerifies(@TempDir Path keys) throws IOException {
        try (JumpHost jumpHost = new JumpHost(keys);
                McpClient client = sandbox(Map.of("ssh", JumpHost.NAME))
                        .with("PATH", jumpHost.searchPath())
                        .mcp()) {
            assertThat(client.call("query", Map.of("env", "far", "sql", "SELECT 1"))
                            .text())
                    .contains("[[1]]");
            long before = jumpHost.forwarded();

            assertBacksUp(client);

            assertThat(jumpHost.forwarded()).isEqualTo(before + 1);
            assertRefusesAnotherAuthority(client);
        }
    }

    private void assertBacksUp(McpClient client) {
        String answer = client.call("backup", Map.of("env", "far", "outputPath", "good.sql"))
                .text();

        assertThat(folder.resolve("backups/good.sql")).as(answer).content().contains("kept safe");
    }

    /** Porthole's own connection is in its pool by now, so it is the program that has to notice. */
    private void assertRefusesAnotherAuthority(McpClient client) throws IOException {
        Files.copy(Programs.selfSignedCertificate(folder), authority, REPLACE_EXISTING);

        assertThat(client.call("backup", Map.of("env", "far")).text())
                .contains("dump failed, and nothing was kept", "certificate");
        assertThat(folder.resolve("backups").toFile().list()).containsExactly("good.sql");
    }

    private Sandbox sandbox(Map<String, Object> more) {
        Endpoint endpoint = database.endpoint(TestDatabase.Login.READER);
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("engine", kind.engine().id());
        settings.put("host", "localhost");
        settings.put("port", endpoint.port());
        settings.put("database", endpoint.database());
        settings.put("user", endpoint.user());
        settings.put("tls", "verify");
        settings.put("caFile", authority.toString());
        settings.put("backupDir", folder.resolve("backups").toString());
        return new Sandbox(folder)
                .withEnvironments(Map.of("far", settings))
                .with("PORTHOLE_FAR_PASSWORD", TestDatabase.READER_PASSWORD);
    }
}
