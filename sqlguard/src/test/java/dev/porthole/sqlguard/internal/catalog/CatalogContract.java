package dev.porthole.sqlguard.internal.catalog;

import dev.porthole.core.Porthole;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.EngineContract;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;

/** What every explore action answers, on each engine and for each login. */
abstract class CatalogContract extends EngineContract
        implements FindingContract, DescribingContract, WithholdingContract {
    CatalogContract(TestServer server) {
        super(server);
    }

    @Override
    protected void createFixture() {
        CatalogFixture.create(database);
    }

    @Override
    public TestServer server() {
        return server;
    }

    @Override
    public TestDatabase database() {
        return database;
    }

    @Override
    public Login login() {
        return login;
    }

    @Override
    public Porthole under(Policy policy) {
        return porthole(policy);
    }
}
