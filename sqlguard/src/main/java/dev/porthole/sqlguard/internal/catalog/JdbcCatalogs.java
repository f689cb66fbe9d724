package dev.porthole.sqlguard.internal.catalog;

import dev.porthole.core.Engine;
import dev.porthole.core.spi.Call;
import dev.porthole.core.spi.Catalogs;
import dev.porthole.core.spi.catalog.Catalog;
import dev.porthole.sqlguard.internal.gate.Gate;
import dev.porthole.sqlguard.internal.jdbc.Sessions;
import java.util.function.Function;

/** The catalog port. */
public final class JdbcCatalogs implements Catalogs {
    private final Function<Engine, CatalogQueries> engines;
    private final Sessions sessions;
    private final Gate gate;

    public JdbcCatalogs(Sessions sessions, Gate gate, Function<Engine, CatalogQueries> engines) {
        this.engines = engines;
        this.sessions = sessions;
        this.gate = gate;
    }

    @Override
    public Catalog of(Call call) {
        return new JdbcCatalog(sessions, gate, engines.apply(call.engine()), call);
    }
}
