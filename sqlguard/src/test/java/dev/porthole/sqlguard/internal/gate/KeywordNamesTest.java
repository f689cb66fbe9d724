package dev.porthole.sqlguard.internal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.core.ExploreAction;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeywordNamesTest {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
    void aHiddenTableCalledOrderWithholdsOnlyTheDefinitionsThatUseIt(TestServer server) {
        try (TestDatabase database = server.newDatabase()) {
            String order = server.engine() == Engine.MYSQL ? "`order`" : "\"order\"";
            database.run(
                    "CREATE TABLE " + order + " (id int)",
                    "CREATE TABLE items (id int)",
                    "CREATE VIEW sorted AS SELECT id FROM items ORDER BY id",
                    "CREATE VIEW sold AS SELECT i.id FROM items i, " + order + " o ORDER BY 1");
            Porthole porthole = database.porthole(
                    Login.OWNER,
                    Policy.builder().deny("order").allow("*", "sold").build());

            assertThat(info(porthole, "sorted")).containsIgnoringCase("order by");
            assertThat(info(porthole, "sold")).contains("withheld").doesNotContainIgnoringCase("order");
            if (server == TestServer.POSTGRES) {
                database.run("CREATE FUNCTION lowest() RETURNS int LANGUAGE sql AS 'SELECT id FROM items ORDER BY id'");
                assertThat(porthole.explore(ExploreRequest.of(TestDatabase.ENV, ExploreAction.FUNCTION_INFO)
                                        .withRoutine("lowest"))
                                .toJson())
                        .contains("ORDER BY");
            }
        }
    }

    private static String info(Porthole porthole, String view) {
        return porthole.explore(ExploreRequest.of(TestDatabase.ENV, ExploreAction.TABLE_INFO)
                        .withTable(view))
                .toJson();
    }
}
