package dev.porthole.sqlguard.internal.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.BackupRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DumpSelectionTest {
    private TestDatabase database;
    private Porthole porthole;

    @BeforeAll
    void createTables(@TempDir Path folder) {
        database = TestServer.POSTGRES.newDatabase();
        database.run("""
                CREATE SCHEMA "S.x";
                CREATE SCHEMA archive;
                CREATE TABLE "Orders" (year int, note text) PARTITION BY LIST (year);
                CREATE TABLE recent PARTITION OF "Orders" FOR VALUES IN (2);
                CREATE TABLE archive.old PARTITION OF "Orders" FOR VALUES IN (1) PARTITION BY LIST (note);
                CREATE TABLE archive."old.""all" PARTITION OF archive.old DEFAULT;
                INSERT INTO "Orders" VALUES (1, '<old>'), (2, '<recent>');
                CREATE TABLE parent (note text);
                CREATE TABLE heir () INHERITS (parent);
                INSERT INTO heir VALUES ('<heir>');
                CREATE TABLE "a.b" AS SELECT '<dot>';
                CREATE TABLE "we""ird" AS SELECT '<quote>';
                CREATE TABLE weird AS SELECT '<weird>';
                CREATE TABLE "-é (x|y)?" AS SELECT '<marks>';
                CREATE TABLE "S.x".t AS SELECT '<schema>'""");
        porthole = database.porthole(
                Login.READER,
                database.environment("db", Login.READER, Policy.DEFAULT, new Grants(false, null, folder, List.of())));
    }

    @AfterAll
    void dropTables() {
        if (database != null) {
            database.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Orders                ;           ; old recent
            Ord*,parent           ;           ; old recent heir
            PUBLIC."Orders"       ;           ; old recent
            old,t                 ; arch*,S.x ; old schema
            recent,"a.b"          ;           ; recent dot
            a.b,we"ird,-é (x|y)?  ;           ; dot quote marks
            public.a.b,S.x.t      ;           ; dot schema
                                  ; S.x       ; schema
            """)
    void aBackupHoldsAllTheRowsOfWhatWasNamedAndNoOthers(String tables, String schemas, String rows)
            throws IOException {
        BackupRequest request = new BackupRequest(
                "db", BackupRequest.Layout.PLAIN, names(tables), names(schemas), false, false, false, null);

        String dump = Files.readString(
                Path.of((String) porthole.backup(request).fields().get("path")));

        assertThat(Pattern.compile("<(\\w+)>").matcher(dump).results().map(row -> row.group(1)))
                .containsExactlyInAnyOrder(rows.split(" "));
    }

    private static List<String> names(String list) {
        return list == null ? List.of() : List.of(list.split(","));
    }
}
