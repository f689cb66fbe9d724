package dev.porthole.sqlguard.internal.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.porthole.core.BackupRequest;
import dev.porthole.core.Caller;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.core.env.Secret;
import dev.porthole.core.spi.Call;
import dev.porthole.sqlguard.internal.Engines;
import dev.porthole.sqlguard.internal.backup.DumpBackups;
import dev.porthole.sqlguard.internal.jdbc.Sessions;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class PostgresDumperTest {
    @TempDir
    Path folder;

    @Test
    void aMissingOrOldProgramGetsAMessageThatSaysWhatToInstall() throws IOException {
        PortholeException missing = failure();
        install("echo 'pg_dump (PostgreSQL) 9.6.24'");
        PortholeException old = failure();

        assertThat(missing).hasMessageContaining("not on the PATH");
        assertThat(old).hasMessageContaining("older than the server");
        assertThat(List.of(missing.hint(), old.hint())).allMatch(hint -> hint.contains("postgresql-client-"));
    }

    @Test
    void aProgramThatDoesNotRunIsNotCalledOld() throws IOException {
        install("echo 'libpq.so.5: cannot open shared object file'; exit 127");

        assertThat(failure()).hasMessageContaining("does not run: libpq.so.5");
    }

    @Test
    void aProgramThatLacksAnOptionIsTooOld() throws IOException {
        install("echo \"pg_dump (PostgreSQL) 99.0: unknown variable 'ssl-mode'\"; test \"$1\" = --version");

        assertThat(failure().hint()).contains("too old", "Install");
    }

    @Test
    void thePasswordIsNotOnTheCommandLine() throws IOException {
        install("echo \"pg_dump (PostgreSQL) 99.0 $*\"; test \"$1\" = --version");

        assertThat(failure())
                .hasMessageContaining("--format=plain")
                .hasMessageNotContaining(TestDatabase.READER_PASSWORD);
    }

    private void install(String script) throws IOException {
        Path program = Files.writeString(folder.resolve("pg_dump"), "#!/bin/sh\n" + script + "\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
    }

    private PortholeException failure() {
        try (TestDatabase database = TestServer.POSTGRES.newDatabase();
                Sessions sessions = new Sessions(Engines::parts)) {
            Call call = new Call(
                    database.environment("db", Login.READER, Policy.DEFAULT, Grants.NONE),
                    null,
                    Caller.person("test"),
                    environment -> Optional.of(new Secret(TestDatabase.READER_PASSWORD)));
            BackupRequest request = new BackupRequest(
                    "db", BackupRequest.Layout.PLAIN, List.of(), List.of(), false, false, false, null);
            return catchThrowableOfType(
                    PortholeException.class,
                    () -> new DumpBackups(sessions, engine -> new PostgresDumper(folder.toString()))
                            .make(call, request, folder));
        }
    }
}
