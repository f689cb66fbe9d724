package dev.porthole.sqlguard.internal.gate;

import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.core.ErrorCode;
import dev.porthole.core.ExploreAction;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.env.Policy;
import dev.porthole.core.names.ObjectName;
import dev.porthole.sqlguard.internal.Engines;
import dev.porthole.sqlguard.internal.relation.RelationLookup;
import dev.porthole.sqlguard.testing.Failing;
import dev.porthole.sqlguard.testing.Lookups;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table in which an engine keeps another's data is masked and hidden as that one is. */
class CopiesTest {
    private static final Policy MASKED =
            Policy.builder().maskColumns("people.motto").build();
    private static final Policy DENIED = Policy.builder().deny("people").build();

    @ParameterizedTest
    @ValueSource(strings = {"fts3", "fts4", "fts5"})
    void theTablesBehindAFullTextTable(String module) {
        try (TestDatabase database = TestServer.SQLITE.newDatabase()) {
            boolean five = module.equals("fts5");
            database.run(
                    "CREATE VIRTUAL TABLE people USING %s(nick, motto)".formatted(module),
                    "INSERT INTO people VALUES ('kim', 'zqxwvuts')",
                    "CREATE VIRTUAL TABLE words USING " + (five ? "fts5vocab('people', 'row')" : "fts4aux(people)"),
                    "CREATE TABLE people_notes (id int)");

            assertGuarded(database, "people_content", five ? "people_data" : "people_segdir", "words");
            assertThat(tables(database)).contains("\"total\":1", "people_notes");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"fts4(x, content=renamed)", "fts5(x, content='renamed')", "fts5(x, cont = [renamed])"})
    void aFullTextTableOverAnothersRows(String module) {
        try (TestDatabase database = TestServer.SQLITE.newDatabase()) {
            database.run(
                    "CREATE TABLE people (motto text)",
                    "INSERT INTO people VALUES ('zqxwvuts')",
                    "CREATE VIEW renamed AS SELECT rowid AS rowid, motto AS x FROM people",
                    "CREATE VIRTUAL TABLE finder USING " + module,
                    "INSERT INTO finder (finder) VALUES ('rebuild')");

            assertGuarded(database, "finder", module.startsWith("fts5") ? "finder_data" : "finder_segdir");
            assertThat(tables(database)).contains("\"total\":0");
        }
    }

    @Test
    void anInheritingTableAndTheViewsOverIt() {
        try (TestDatabase database = TestServer.POSTGRES.newDatabase()) {
            database.run(
                    "CREATE TABLE people (motto text)",
                    "CREATE TABLE heirs () INHERITS (people)",
                    "INSERT INTO heirs VALUES ('zqxwvuts')",
                    "CREATE MATERIALIZED VIEW frozen AS SELECT motto FROM heirs");

            assertGuarded(database, "heirs", "frozen");
            for (ExploreAction action :
                    List.of(ExploreAction.LIST_TABLES, ExploreAction.LIST_VIEWS, ExploreAction.HEALTH)) {
                assertThat(database.porthole(Login.OWNER, DENIED)
                                .explore(ExploreRequest.of(ENV, action))
                                .toJson())
                        .doesNotContain("heirs", "frozen");
            }
        }
    }

    /** Ordinary tables stand in for those of change data capture, which needs an Agent that test servers lack. */
    @Test
    void aChangeTableIsTracedByItsNameOrByTheRegister() {
        try (TestDatabase database = TestServer.SQLSERVER.newDatabase()) {
            database.run(
                    "CREATE TABLE people (motto varchar(20))",
                    "CREATE SCHEMA cdc",
                    "CREATE TABLE cdc.dbo_people_CT (motto varchar(20))",
                    "CREATE TABLE cdc.v2_CT (motto varchar(20))",
                    "CREATE TABLE cdc.hr_old_staff_CT (motto varchar(20))",
                    "INSERT INTO cdc.dbo_people_CT VALUES ('zqxwvuts')",
                    "INSERT INTO cdc.v2_CT VALUES ('zqxwvuts')");
            assertGuarded(database, "cdc.dbo_people_CT");
            assertThat(Lookups.relation(database, Login.OWNER, "cdc", "hr_old_staff_CT")
                            .descendants())
                    .map(ObjectName::toString)
                    .containsExactly("hr.old_staff", "hr_old.staff");

            database.run(
                    "CREATE TABLE cdc.change_tables (object_id int, source_object_id int)",
                    "INSERT INTO cdc.change_tables VALUES (OBJECT_ID('cdc.v2_CT'), OBJECT_ID('people'))");
            assertGuarded(database, "cdc.v2_CT");
        }
    }

    @Test
    void theRowImagesOfTheVersionStore() {
        RelationLookup lookup = Engines.parts(Engine.SQLSERVER).relations();
        ObjectName store = new ObjectName("shop", "sys", "dm_tran_version_store");

        assertThat(List.of("rowset_id", "record_image_first_part", "record_image_second_part"))
                .filteredOn(column -> lookup.exposesData(store, column))
                .containsExactly("record_image_first_part", "record_image_second_part");
    }

    private static void assertGuarded(TestDatabase database, String... copies) {
        Porthole masking = database.porthole(Login.OWNER, MASKED);
        Porthole denying = database.porthole(Login.OWNER, DENIED);
        for (String copy : copies) {
            String sql = "SELECT * FROM " + copy;
            assertThat(masking.query(ENV, sql).rows())
                    .as(sql)
                    .isNotEmpty()
                    .allSatisfy(row -> assertThat(PrivacyFixture.marks(row)).matches(".*[DP]"))
                    .allSatisfy(row ->
                            assertThat(PrivacyFixture.leaksIn(row.toString())).isEmpty());
            Failing.with(ErrorCode.NOT_ALLOWED, () -> denying.query(ENV, sql));
        }
    }

    private static String tables(TestDatabase database) {
        return database.porthole(Login.OWNER, DENIED)
                .explore(ExploreRequest.of(ENV, ExploreAction.LIST_TABLES))
                .toJson();
    }
}
