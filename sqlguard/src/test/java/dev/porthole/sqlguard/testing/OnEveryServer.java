package dev.porthole.sqlguard.testing;

import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The base of a suite that runs once on each server, with a database of its own there. */
@ParameterizedClass
@EnumSource(TestServer.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class OnEveryServer {
    @Parameter
    protected TestServer server;

    protected TestDatabase database;

    /** Fills {@link #database}. */
    protected abstract void createFixture(TestServer on);

    @BeforeParameterizedClassInvocation
    final void createDatabase(TestServer on) {
        database = on.newDatabase();
        createFixture(on);
    }

    @AfterParameterizedClassInvocation
    final void dropDatabase() {
        if (database != null) {
            database.close();
            database = null;
        }
    }
}
