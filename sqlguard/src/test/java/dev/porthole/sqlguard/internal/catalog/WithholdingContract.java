package dev.porthole.sqlguard.internal.catalog;

import static dev.porthole.core.ExploreAction.DIFF;
import static dev.porthole.core.ExploreAction.JOIN_PATH;
import static dev.porthole.core.ExploreAction.LIST_FUNCTIONS;
import static dev.porthole.core.ExploreAction.LIST_PROCEDURES;
import static dev.porthole.core.ExploreAction.LIST_TABLES;
import static dev.porthole.core.ExploreAction.LIST_VIEWS;
import static dev.porthole.core.ExploreAction.PROFILE;
import static dev.porthole.core.ExploreAction.SCHEMA;
import static dev.porthole.core.ExploreAction.SEARCH_OBJECTS;
import static dev.porthole.core.ExploreAction.TABLE_INFO;
import static dev.porthole.sqlguard.internal.catalog.Answers.column;
import static dev.porthole.sqlguard.internal.catalog.Answers.failure;
import static dev.porthole.sqlguard.internal.catalog.Answers.request;
import static dev.porthole.sqlguard.internal.catalog.Answers.row;
import static dev.porthole.sqlguard.internal.catalog.Answers.section;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.ExploreAction;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What masks, allow-lists and the byte cap keep out of an answer. */
interface WithholdingContract extends Exploring {
    @Test
    default void marksMaskedColumnsAndKeepsValuesOutOfText() {
        Answer people = info("people");
        assertThat(row(section(people, "columns"), "email")).containsEntry("masked", "email");
        assertThat(row(section(people, "columns"), "name")).containsEntry("masked", null);
        assertThat(people.toJson()).doesNotContain("changeme");
        assertThat(info("sales").toJson()).doesNotContain("kvvz");
        assertThat(search("kvvz").fields()).containsEntry("total", 0L);
        if (seesDefinitions()) {
            assertThat(column(section(info("contacts"), "columns"), "masked")).containsExactly(null, "email");
        }
    }

    @Test
    default void profilesWithoutShowingASensitiveValue() {
        Answer profile = explore(request(PROFILE).withTable("people"));
        Answer columns = section(profile, "columns");
        assertThat(profile.fields()).containsEntry("sampledRows", 3).containsEntry("complete", true);
        assertThat(row(columns, "id"))
                .containsEntry("min", 1L)
                .containsEntry("max", 10L)
                .containsEntry("distinct", 3);
        assertThat(row(columns, "name")).containsEntry("commonest", List.of(List.of("Bo", 2)));
        assertThat(row(columns, "email")).containsEntry("nulls", 1).containsEntry("masked", "email");
        assertThat(profile.toJson()).contains("write to").doesNotContain("zqxw", "jjqq", "yvkq", "changeme");
        assertThat(explore(request(PROFILE).withTable("contacts")).toJson()).doesNotContain("zqxw", "jjqq");
    }

    @Test
    default void leavesHiddenObjectsOutOfEveryAnswer() {
        Porthole narrow = under(ALLOW);
        assertThat(narrow.explore(request(LIST_TABLES).withPage(2, 1)).fields())
                .containsEntry("total", 2L)
                .containsEntry("hasMore", false);
        for (ExploreRequest request : List.of(
                request(LIST_TABLES),
                request(LIST_VIEWS),
                request(LIST_PROCEDURES),
                request(LIST_FUNCTIONS),
                request(SCHEMA),
                request(SCHEMA).withTable("stores, regoins"),
                request(TABLE_INFO).withTable("stores"),
                request(TABLE_INFO).withTable("sales"),
                request(TABLE_INFO).withTable("safe_people"),
                request(SEARCH_OBJECTS).withSearch("e"),
                request(SEARCH_OBJECTS).withSearch("e", "definition"),
                request(DIFF).withTo(TestDatabase.ENV))) {
            assertThat(narrow.explore(request).toJson())
                    .as(request.toString())
                    .doesNotContainPattern("\\b(people|regions|boss_id|title|contacts|clear_sales|twice|shipments)\\b");
        }
        assertThat(failure(() -> narrow.query(TestDatabase.ENV, "SELECT * FROM regoins"))
                        .hint())
                .doesNotContain("regions");
    }

    @Test
    default void answersAHiddenTableAsAMissingOne() {
        for (ExploreAction action : List.of(TABLE_INFO, SCHEMA, PROFILE, JOIN_PATH)) {
            Function<String, String> refusal = name -> failure(() ->
                            under(ALLOW).explore(request(action).withTable(name).withTo("sales")))
                    .toAnswer()
                    .toJson()
                    .replace(name, "it");
            assertThat(refusal.apply("regions")).contains("not_found").isEqualTo(refusal.apply("legions"));
        }
    }

    @Test
    default void fitsTheSmallestCap() {
        Porthole small = under(Policy.builder().maxBytes(1_000).build());
        for (ExploreRequest request : List.of(
                request(SCHEMA),
                request(TABLE_INFO).withTable("sales"),
                request(PROFILE).withTable("people"),
                request(SEARCH_OBJECTS).withSearch("id").withPage(1, 100))) {
            assertThat(small.explore(request).toJson().getBytes(UTF_8)).hasSizeLessThanOrEqualTo(1_000);
        }
    }
}
