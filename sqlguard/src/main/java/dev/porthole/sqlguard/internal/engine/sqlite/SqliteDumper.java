package dev.porthole.sqlguard.internal.engine.sqlite;

import dev.porthole.core.BackupRequest;
import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.spi.Call;
import dev.porthole.sqlguard.internal.backup.Dump;
import dev.porthole.sqlguard.internal.backup.Dumper;
import dev.porthole.sqlguard.internal.jdbc.ConnectionSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;
import org.sqlite.core.DB;

/** Backs up with {@code VACUUM INTO}: one consistent snapshot, taken while others go on using the file. */
final class SqliteDumper implements Dumper {
    private static final int STEPS_BETWEEN_LOOKS = 10_000;
    private static final int BUSY_MILLIS = 100;
    private static final int BUSY_TRIES = 3;
    private static final int ALL_PAGES = -1;
    private static final String WHOLE_FILE = "A SQLite backup is a copy of the whole file. Leave the option out.";

    @Override
    public void check(Call call, BackupRequest request) {
        Dumper.requirePlain(call, request);
        if (!request.tables().isEmpty() || !request.schemas().isEmpty()) {
            throw Dumper.lacks(call, request.tables().isEmpty() ? "schemas" : "tables", WHOLE_FILE);
        }
        if (request.dataOnly() || request.schemaOnly()) {
            throw Dumper.lacks(call, request.dataOnly() ? "dataOnly" : "schemaOnly", WHOLE_FILE);
        }
    }

    @Override
    public String extension(BackupRequest request) {
        return request.compress() ? ".db.gz" : ".db";
    }

    /** The file is opened read-only, on a connection that no pool or time limit applies to. */
    @Override
    public void dump(Dump dump) throws IOException {
        Call call = dump.call();
        ConnectionSpec spec = new ConnectionSpec(
                call.endpoint(), null, null, null, call.policy().timeoutSeconds(), false);
        try (Connection connection = new SqliteConnector().connect(spec)) {
            connection.unwrap(SQLiteConnection.class).setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 1);
            ProgressHandler.setHandler(connection, STEPS_BETWEEN_LOOKS, new ProgressHandler() {
                @Override
                protected int progress() {
                    return dump.proceed() ? 0 : 1;
                }
            });
            try (PreparedStatement copy = connection.prepareStatement("VACUUM INTO ?")) {
                copy.setString(1, dump.target().toString());
                copy.execute();
            } catch (SQLException error) {
                if (error.getErrorCode() != SQLiteErrorCode.SQLITE_ERROR.code) {
                    throw error;
                }
                copyPages(connection.unwrap(SQLiteConnection.class), dump.target());
            }
        } catch (SQLException error) {
            dump.throwIfStopped();
            throw new PortholeException(
                    ErrorCode.SQL_ERROR,
                    "The copy failed, and nothing was kept: " + error.getMessage(),
                    "Check the free space, and that no writer holds the database for long.");
        }
        dump.compressIfAsked();
    }

    /**
     * {@code VACUUM} fails on a schema that uses an application's own collation or function, as Android's do. Copying
     * pages needs neither, and in one step it is as consistent, but that step cannot be interrupted.
     */
    private static void copyPages(SQLiteConnection connection, Path target) throws IOException, SQLException {
        Files.deleteIfExists(target);
        int result = connection
                .getDatabase()
                .backup("main", target.toString(), (remaining, all) -> {}, BUSY_MILLIS, BUSY_TRIES, ALL_PAGES);
        if (result != SQLiteErrorCode.SQLITE_OK.code) {
            throw DB.newSQLException(result, "the pages could not be copied");
        }
    }
}
