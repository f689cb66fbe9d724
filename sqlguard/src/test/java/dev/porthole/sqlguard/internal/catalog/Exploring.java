package dev.porthole.sqlguard.internal.catalog;

import static dev.porthole.core.ExploreAction.SEARCH_OBJECTS;
import static dev.porthole.core.ExploreAction.TABLE_INFO;
import static dev.porthole.sqlguard.internal.catalog.Answers.request;

import dev.porthole.core.Engine;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;

/** What the parts of {@link CatalogContract} share. They are interfaces so that one fixture serves them all. */
interface Exploring {
    Policy ALLOW =
            Policy.builder().allow("safe_*", "stores", "sales", "big_sales").build();

    TestServer server();

    TestDatabase database();

    Login login();

    Porthole under(Policy policy);

    default boolean is(Engine engine) {
        return server().engine() == engine;
    }

    default boolean seesDefinitions() {
        return login() == Login.OWNER || is(Engine.POSTGRES) || is(Engine.SQLITE);
    }

    default Answer explore(ExploreRequest request) {
        return under(Policy.DEFAULT).explore(request);
    }

    default Answer info(String table) {
        return explore(request(TABLE_INFO).withTable(table));
    }

    default Answer search(String text, String... types) {
        return explore(request(SEARCH_OBJECTS).withSearch(text, types));
    }
}
