package dev.porthole.sqlguard.internal.engine.sqlserver;

import static dev.porthole.sqlguard.internal.engine.sqlserver.SqlServerEngine.QUOTING;
import static java.util.Objects.requireNonNullElse;

import dev.porthole.core.BackupRequest;
import dev.porthole.core.PortholeException;
import dev.porthole.core.spi.Call;
import dev.porthole.sqlguard.internal.backup.Dump;
import dev.porthole.sqlguard.internal.backup.Dumper;

/** SQL Server writes a backup on its own machine, where no grant of a local folder can apply. So this only explains. */
final class SqlServerDumper implements Dumper {
    @Override
    public void check(Call call, BackupRequest request) {
        throw madeOnTheServer(call, request);
    }

    @Override
    public String extension(BackupRequest request) {
        return ".bak";
    }

    @Override
    public void dump(Dump dump) {
        throw madeOnTheServer(dump.call(), dump.request());
    }

    private PortholeException madeOnTheServer(Call call, BackupRequest request) {
        String database = requireNonNullElse(call.database(), "database_name");
        String statement = "BACKUP DATABASE " + QUOTING.name(database) + " TO DISK = "
                + QUOTING.string(database + "-copy" + extension(request)) + " WITH COPY_ONLY, CHECKSUM"
                + (request.compress() ? ", COMPRESSION;" : ";");
        return PortholeException.invalid(
                "No backup was made: SQL Server makes its backups on the server, not on this machine.",
                "On Azure SQL Database, use point-in-time restore or export a BACPAC. Elsewhere a person can run this,"
                        + " which leaves the regular backups alone: " + statement);
    }
}
