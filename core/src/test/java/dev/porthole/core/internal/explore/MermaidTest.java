package dev.porthole.core.internal.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.answer.Document;
import dev.porthole.core.names.ObjectName;
import dev.porthole.core.spi.catalog.Column;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MermaidTest {
    @Test
    void keepsAnyNameAsText() {
        ObjectName table = new ObjectName("db", "dbo", "a\" {\n%% <b>");
        List<Column> columns = Stream.of("1st place", "pk")
                .map(name -> new Column(table, name, "character varying(20)", null, true, null, null, null))
                .toList();
        Outline outline = new Outline(
                Document.builder().build(), List.of(new Outline.Table(table, columns, List.of(), List.of())));
        assertThat(Mermaid.of(outline)).isEqualTo("""
                erDiagram
                    "a_ {___ _b_" {
                        varchar _1st_place "1st place"
                        varchar _pk "pk"
                    }""");
    }
}
