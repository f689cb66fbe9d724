package dev.porthole.sqlguard.internal.catalog;

import static dev.porthole.core.ExploreAction.LIST_DATABASES;
import static dev.porthole.core.ExploreAction.LIST_TABLES;
import static dev.porthole.core.ExploreAction.LIST_VIEWS;
import static dev.porthole.core.ExploreAction.SCHEMA;
import static dev.porthole.sqlguard.internal.catalog.Answers.column;
import static dev.porthole.sqlguard.internal.catalog.Answers.failure;
import static dev.porthole.sqlguard.internal.catalog.Answers.request;
import static dev.porthole.sqlguard.internal.catalog.Answers.row;
import static dev.porthole.sqlguard.internal.catalog.Answers.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.core.ErrorCode;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lists, searches and suggestions. */
interface FindingContract extends Exploring {
    @Test
    default void listsDatabasesWithinReach() {
        assertThat(column(explore(request(LIST_DATABASES).withSearch(database().name())), "name"))
                .containsExactly(database().name());
        assertThat(column(under(ALLOW).explore(request(LIST_DATABASES)), "name"))
                .containsExactly(database().name());
    }

    @Test
    default void pagesThroughTablesInAStableOrder() {
        List<Object> names = new ArrayList<>();
        for (int page = 1; page <= 4; page++) {
            Answer answer = explore(request(LIST_TABLES).withPage(page, 3));
            assertThat(answer.fields()).containsEntry("total", 8L).containsEntry("hasMore", page < 3);
            names.addAll(column(answer, "name"));
        }
        assertThat(names).containsExactlyInAnyOrderElementsOf(CatalogFixture.TABLES);
        assertThat(column(explore(request(LIST_TABLES)), "name")).isEqualTo(names);
        assertThat(column(explore(request(LIST_VIEWS)), "name"))
                .containsExactly("big_sales", "contacts", "safe_people");
    }

    @Test
    default void listsEstimatesAndComments() {
        Answer tables = explore(request(LIST_TABLES));
        // Babelfish has no statement that brings its estimates up to date.
        assertThat((Long) row(tables, "people").get("estimatedRows"))
                .isBetween(database().isBabelfish() ? 0L : 3L, 3L);
        assertThat(row(tables, "sales")).containsEntry("comment", is(Engine.SQLITE) ? null : "Takings at the till");
    }

    @Test
    default void takesASearchLiterally() {
        assertThat(column(explore(request(LIST_TABLES).withSearch("R_L")), "name"))
                .containsExactly("customer_order_lines");
        assertThat(column(explore(request(LIST_TABLES).withSearch("_LINES")), "name"))
                .containsExactly("customer_order_lines");
        for (String text : List.of("s_les", "%", "[a-z]", "\\", "!", "x' OR '1'='1", "sälés")) {
            assertThat(explore(request(LIST_TABLES).withSearch(text)).fields())
                    .as(text)
                    .containsEntry("total", 0L);
        }
    }

    @Test
    default void saysThatASchemaIsUnknown() {
        ExploreRequest misspelt = request(LIST_TABLES).withSchema("nowhere");
        String said = server().engine() == Engine.MYSQL
                ? failure(() -> explore(misspelt)).getMessage()
                : String.valueOf(explore(misspelt).fields().get("notes"));
        assertThat(said).contains("'nowhere'");
    }

    @Test
    default void findsANameHoweverItIsQuotedOrQualified() {
        String schema = (String) info("order").fields().get("schema");
        for (String name : List.of(
                "[order]",
                "`ORDER`",
                schema + ".order",
                "\"" + schema + "\" . \"order\"",
                database().name() + "." + schema + ".Order")) {
            assertThat(column(explore(request(SCHEMA).withTable(name)), "columns"))
                    .as(name)
                    .singleElement()
                    .asString()
                    .contains("100% größe");
        }
    }

    @Test
    default void ranksASearchOverNamesAndComments() {
        assertThat(column(search("customer order"), "name")).startsWith("customer_orders", "customer_order_lines");
        assertThat(column(search("CustomerOrders", "table"), "name"))
                .containsExactly("customer_orders", "customer_order_lines");
        assertThat(rows(search("people email")).get(0))
                .containsEntry("name", "people")
                .containsEntry("column", "email");
        assertThat(column(search("GROSS", "columns"), "name")).containsExactly("big_sales", "sales");
        assertThat(column(search("GRÖßE"), "column")).containsExactly("100% größe");
        assertThat(column(search("regions revenue"), "name")).startsWith("regions");
        if (!is(Engine.SQLITE)) {
            assertThat(column(search("till"), "name")).containsExactly("sales");
            assertThat(column(search("rebates"), "column")).contains("gross_amount");
        }
    }

    @Test
    default void findsAColumnByTheNumberInItsName() {
        database().run("CREATE TABLE ledger_77 (slot_4321 int, slot_1234 int, slot4321x int)");
        try {
            assertThat(column(search("SLOT_4321"), "column")).containsExactly("slot_4321", "slot4321x");
            assertThat(column(search("1234"), "column")).containsExactly("slot_1234");
            assertThat(column(search("77 1234"), "column")).containsExactly("slot_1234");
            assertThat(column(search("slot_1234 999"), "column")).contains("slot_1234", "slot_4321");
        } finally {
            database().run("DROP TABLE ledger_77");
        }
    }

    @Test
    default void teachesNearNamesAndTheDialect() {
        assertThat(failure(() -> info("regoins")).hint()).startsWith("Did you mean regions?");
        assertThat(hint("SELECT * FROM CustomerOrders")).contains("Did you mean customer_orders");
        assertThat(hint("SELECT gros_amount FROM sales")).contains("Did you mean gross_amount?");
        assertThat(hint("SELECT revenue FROM regions")).contains("id, title");
        assertThat(is(Engine.SQLSERVER) ? hint("SELECT id FROM sales LIMIT 5") : hint("SELECT TOP 5 id FROM sales"))
                .contains(is(Engine.SQLSERVER) ? "SELECT TOP (n)" : "LIMIT n");
    }

    @Test
    default void showsAChangeOnTheNextCall() {
        assertThat(failure(() -> info("just_made")).code()).isEqualTo(ErrorCode.NOT_FOUND);
        database().run("CREATE TABLE just_made (id int, fresh int)");
        try {
            assertThat(column(search("fresh"), "name")).containsExactly("just_made");
            database().run("ALTER TABLE just_made DROP COLUMN fresh");
            assertThat(search("fresh dropped").fields()).containsEntry("total", 0L);
        } finally {
            database().run("DROP TABLE just_made");
        }
    }

    private String hint(String sql) {
        return failure(() -> under(Policy.DEFAULT).query(TestDatabase.ENV, sql)).hint();
    }
}
