package dev.porthole.core.names;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedNameTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orders              |      |       | orders
            sales . orders      |      | sales | orders
            shop..orders        | shop |       | orders
            [a.b].[c]]d]        |      | a.b   | c]d
            `shop`."x""y"."z,w" | shop | x"y   | z,w
            Order Details       |      |       | Order Details
            [unclosed           |      |       | [unclosed
            a.b.c.d             |      |       | a.b.c.d
            """)
    void readsQualifiedAndQuotedNames(String text, String database, String schema, String name) {
        assertThat(TypedName.of(text, null)).isEqualTo(new TypedName(text, database, schema, name));
    }

    @Test
    void splitsAListAtCommasOutsideQuotes() {
        assertThat(TypedName.listOf("a, [b,c] ,, s.d,", "x"))
                .map(name -> name.schema() + "/" + name.name())
                .containsExactly("x/a", "x/b,c", "s/d");
    }
}
