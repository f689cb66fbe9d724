package dev.porthole.core.internal.paging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PagedAnswerTest {
    private static final Answer HEADING = Document.builder().put("name", "wide").build();

    @Test
    void everyRowAndLineIsOnSomePageAndEveryPageFits() {
        Random random = new Random(4);
        for (int round = 0; round < 40; round++) {
            int maxBytes = 1_000 + random.nextInt(3_000);
            List<List<Object>> rows = IntStream.range(0, random.nextInt(200))
                    .mapToObj(i -> Rows.of("column" + i, i))
                    .toList();
            String text = IntStream.range(0, 1 + random.nextInt(60))
                    .mapToObj(i -> "é\"😀\u0001".repeat(1 + random.nextInt(i % 9 == 0 ? 500 : 5)))
                    .collect(joining("\n"));
            PagedAnswer pages = new PagedAnswer(HEADING, maxBytes);
            pages.table("columns", List.of("name", "position"), rows);
            pages.text("definition", text);
            pages.note("A note on every page.");

            List<Object> seenRows = new ArrayList<>();
            StringBuilder seenText = new StringBuilder();
            boolean more = true;
            for (int number = 1; more; number++) {
                Answer page = pages.page(number);
                assertThat(page.toJson().getBytes(UTF_8)).hasSizeLessThanOrEqualTo(maxBytes);
                if (page.fields().get("columns") instanceof Answer table) {
                    seenRows.addAll((List<?>) table.fields().get("rows"));
                }
                seenText.append(page.fields().getOrDefault("definition", ""));
                more = Boolean.TRUE.equals(page.fields().get("hasMore"));
            }
            assertThat(seenRows).isEqualTo(rows);
            assertThat(seenText.toString().replace("\n", "")).isEqualTo(text.replace("\n", ""));
        }
    }

    @Test
    void aLongDefinitionIsPagedByLine() {
        PagedAnswer pages = new PagedAnswer(HEADING, 50_000);
        pages.text(
                "definition",
                IntStream.rangeClosed(1, 402).mapToObj(i -> "line " + i).collect(joining("\r\n")));
        assertThat(pages.page(2).fields())
                .containsEntry("definition", "line 401\nline 402")
                .containsEntry("definitionLines", "401-402 of 402")
                .containsEntry("hasMore", false);
        assertThatThrownBy(() -> pages.page(3)).hasMessage("There is no page 3.");
    }
}
