package dev.porthole.sqlguard.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.core.BackupRequest;
import dev.porthole.core.Caller;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.core.spi.Call;
import dev.porthole.sqlguard.internal.Engines;
import dev.porthole.sqlguard.internal.jdbc.Jdbc;
import dev.porthole.sqlguard.internal.jdbc.Sessions;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** How the file of a backup comes to be, shown on SQLite. */
@DisabledOnOs(OS.WINDOWS)
class BackupFileTest {
    private final TestDatabase database = TestServer.SQLITE.newDatabase();
    private final List<Long> progress = new ArrayList<>();

    @TempDir
    Path folder;

    private interface Meanwhile {
        void happen() throws IOException;
    }

    @AfterEach
    void dropDatabase() {
        database.close();
    }

    @Test
    void aFileThatAppearsMeanwhileIsNotOverwritten() {
        assertThatThrownBy(() -> backUp("a.db", false, () -> Files.writeString(folder.resolve("a.db"), "mine")))
                .hasMessageContaining("never overwrites");
        assertThat(folder.resolve("a.db")).hasContent("mine");
        assertThat(folder.toFile().list()).containsExactly("a.db");
    }

    @Test
    void aLinkThatAppearsMeanwhileDoesNotLeadOutside(@TempDir Path outside) {
        assertThatThrownBy(
                        () -> backUp("new/a.db", false, () -> Files.createSymbolicLink(folder.resolve("new"), outside)))
                .hasMessageContaining("outside");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void aPathThatCannotBeMadeFailsBeforeTheDump() throws IOException {
        Files.createFile(folder.resolve("file"));

        for (String path : List.of("file/a.db", "n".repeat(300))) {
            assertThatThrownBy(() -> backUp(path, false, () -> Files.createFile(folder.resolve("dumped"))))
                    .hasMessageContaining("could not be written");
        }
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    @Test
    void progressGoesOnRisingThroughCompression() throws IOException {
        Path backup = backUp(null, true, () -> {});

        assertThat(progress).isSorted().doesNotHaveDuplicates();
        assertThat(progress.get(progress.size() - 1)).isGreaterThan(Files.size(backup));
    }

    @Test
    void aSchemaThatNeedsAnApplicationsOwnCollationIsCopiedToo() throws SQLException {
        database.run(
                "PRAGMA journal_mode = WAL",
                "CREATE TABLE people (name text COLLATE NOCASE UNIQUE, age int)",
                "INSERT INTO people VALUES ('Ada', 36)",
                "PRAGMA writable_schema = ON",
                "UPDATE sqlite_master SET sql = replace(sql, 'NOCASE', 'LOCALIZED')");

        Path backup = backUp(null, false, () -> {});

        try (Connection copy = DriverManager.getConnection("jdbc:sqlite:" + backup)) {
            assertThat(Jdbc.row(copy, "SELECT name, age FROM people")).containsExactly("Ada", "36");
        }
    }

    private Path backUp(String outputPath, boolean compress, Meanwhile meanwhile) {
        Dumper real = Engines.parts(database.engine()).dumper();
        Dumper slow = new Dumper() {
            @Override
            public void check(Call call, BackupRequest request) {}

            @Override
            public String extension(BackupRequest request) {
                return real.extension(request);
            }

            @Override
            public void dump(Dump dump) throws IOException {
                real.dump(dump);
                meanwhile.happen();
            }
        };
        Call call = new Call(
                database.environment("db", Login.READER, Policy.DEFAULT, Grants.NONE),
                null,
                Caller.person("test").withProgress((done, unit) -> progress.add(done)),
                environment -> Optional.empty());
        BackupRequest request = new BackupRequest(
                "db", BackupRequest.Layout.PLAIN, List.of(), List.of(), false, false, compress, outputPath);
        try (Sessions sessions = new Sessions(Engines::parts)) {
            return new DumpBackups(sessions, engine -> slow)
                    .make(call, request, folder)
                    .path();
        }
    }
}
