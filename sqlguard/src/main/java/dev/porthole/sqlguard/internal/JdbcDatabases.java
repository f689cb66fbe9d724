package dev.porthole.sqlguard.internal;

import dev.porthole.core.spi.Backups;
import dev.porthole.core.spi.Call;
import dev.porthole.core.spi.Catalogs;
import dev.porthole.core.spi.Databases;
import dev.porthole.core.spi.Diagnostics;
import dev.porthole.core.spi.QueryRunner;
import dev.porthole.core.spi.Scripts;
import dev.porthole.core.spi.ServerReport;
import dev.porthole.core.spi.SqlChecker;
import dev.porthole.sqlguard.internal.backup.DumpBackups;
import dev.porthole.sqlguard.internal.catalog.JdbcCatalogs;
import dev.porthole.sqlguard.internal.diagnose.JdbcDiagnostics;
import dev.porthole.sqlguard.internal.gate.Gate;
import dev.porthole.sqlguard.internal.jdbc.Sessions;
import dev.porthole.sqlguard.internal.query.JdbcQueryRunner;
import dev.porthole.sqlguard.internal.script.JdbcScripts;

/** The database ports, over JDBC. Nothing connects, and no driver or parser loads, until a call needs it. */
public final class JdbcDatabases implements Databases {
    private final Sessions sessions;
    private final Gate gate = new Gate();

    /** Connects by each environment's own settings. */
    public JdbcDatabases() {
        this(new Sessions());
    }

    public JdbcDatabases(Sessions sessions) {
        this.sessions = sessions;
    }

    @Override
    public SqlChecker checker() {
        return new TextChecker();
    }

    @Override
    public QueryRunner queries() {
        return new JdbcQueryRunner(sessions, gate);
    }

    @Override
    public Catalogs catalogs() {
        return new JdbcCatalogs(sessions, gate);
    }

    @Override
    public Diagnostics diagnostics() {
        return new JdbcDiagnostics(sessions, gate);
    }

    @Override
    public Scripts scripts() {
        return new JdbcScripts(sessions, gate);
    }

    @Override
    public Backups backups() {
        return new DumpBackups(sessions);
    }

    @Override
    public ServerReport test(Call call) {
        return sessions.test(call);
    }

    @Override
    public void close() {
        sessions.close();
    }
}
